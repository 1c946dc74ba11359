"""The closure: which relation claims stand, and what follows from them and the gazetteer."""
