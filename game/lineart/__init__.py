"""Any motion as line art."""
