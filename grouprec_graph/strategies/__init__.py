"""How members' wishes become the group's: ratings, whole lists, and turns across evenings."""
