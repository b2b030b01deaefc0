# -ffp-contract=off keeps x*y+z unfused, so that the golden file holds on arm64 too.
# Several copies of replay's command may build at once, so each links to a name of its own first.
world: src/world.c
	gcc -std=c11 -O2 -Wall -Wextra -ffp-contract=off -o world.$$$$ src/world.c && mv world.$$$$ world
