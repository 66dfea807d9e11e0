"""PW-SiamFC++: an onboard visual tracker for drones."""
