"""The results of Rachkovskij and Kussul (2001), regenerated on any target, beside other schemes."""
