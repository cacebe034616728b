"""The Ehrenfeucht-Fraïssé game on two finite graphs."""
