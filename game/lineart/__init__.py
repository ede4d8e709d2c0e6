"""Drawing any motion as line art."""
