import numba

from divesim.game.window import first_start


def test_only_a_start_that_compiles_says_so_and_gets_help(monkeypatch, capsys):
    jobs = []
    monkeypatch.setattr(first_start, "Job", jobs.append)
    first_start.compile_ahead(lambda share: None)
    with first_start.compiling_on_two_cores():
        first_start.compile_ahead(lambda share: None)
        assert not jobs and not capsys.readouterr().err
        assert numba.njit(lambda: 1)() + numba.njit(lambda: 2)() == 3
    assert jobs == [first_start.compile_ahead]
    assert capsys.readouterr().err.count("Compiling") == 1
