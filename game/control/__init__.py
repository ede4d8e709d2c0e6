"""The diver's controller: what it senses, and the servo targets that it sets in response."""
