/* Four particles that a seeded wind pushes about a box, at 60 ticks a second.
 *
 * This world takes no inputs, so it needs only a few numbers from each request and finds them by
 * name. One that reads inputs or params should use a JSON library.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 60, COUNT = 4 };
static const int64_t SECOND = 1000000000;

static struct {
    uint64_t random;
    double x[COUNT], vx[COUNT];
} world;
static int64_t origin, ticks;

static double wind(void) {
    world.random = world.random * 6364136223846793005u + 1442695040888963407u;
    return (double)(world.random >> 40) / (1 << 24) - 0.5;
}

static void step(void) {
    for (int i = 0; i < COUNT; i++) {
        world.vx[i] = world.vx[i] * 0.99 + wind();
        if (world.x[i] + world.vx[i] < -50 || world.x[i] + world.vx[i] > 50) world.vx[i] *= -1;
        world.x[i] += world.vx[i];
    }
}

/* %.17g keeps every bit of a double. With fewer digits, a small difference would go unseen. */
static void print_state(void) {
    printf("{\"state\":{\"random\":%" PRIu64 ",\"particles\":[", world.random);
    for (int i = 0; i < COUNT; i++) {
        printf("%s{\"x\":%.17g,\"vx\":%.17g}", i ? "," : "", world.x[i], world.vx[i]);
    }
    printf("]}}");
}

static int64_t boundary(int64_t n) { return origin + n * SECOND / RATE; }

static void frame(int64_t now) {
    printf("{\"ticks\":[");
    for (int n = 0; boundary(ticks + 1) <= now; n++, ticks++) {
        step();
        if (n) putchar(',');
        print_state();
    }
    double alpha = (double)(now - boundary(ticks)) / (double)(boundary(ticks + 1) - boundary(ticks));
    printf("],\"alpha\":%.17g}", alpha);
}

static int64_t number(const char *request, const char *key) {
    const char *found = strstr(request, key);
    return found ? strtoll(found + strlen(key), NULL, 10) : 0;
}

int main(void) {
    static char request[1 << 16];
    while (fgets(request, sizeof request, stdin)) {
        printf("@replay ");
        if (!strchr(request, '\n')) {
            printf("{\"error\":\"the request is too long\"}");
        } else if (strstr(request, "\"op\":\"start\"")) {
            memset(&world, 0, sizeof world);
            world.random = (uint64_t)number(request, "\"seed\":");
            origin = number(request, "\"origin_ns\":");
            ticks = 0;
            printf("{\"protocol\":1,\"rate\":\"%d\"}", RATE);
        } else if (strstr(request, "\"op\":\"frame\"")) {
            frame(number(request, "\"now_ns\":"));
        } else {
            print_state();
        }
        putchar('\n');
        fflush(stdout);
    }
    return 0;
}
