from divesim.game.cli import main

main()
