#include "scene/motion/waves.h"

#include "base/maths.h"

static const double earths_gravity = 9.8;

static wave_term *add_term(wave_train *train, const wave *source) {
    const dvec3 direction = dvec3_unit((dvec3){source->direction[0], 0, source->direction[1]});
    wave_term *term = &train->terms[train->count++];
    *term = (wave_term){.x = direction.x, .z = direction.z, .wavelength = source->wavelength};
    return term;
}

static double wavenumber(const wave_term *term) {
    return 2 * PI / term->wavelength;
}

const param_value *object_waves(const scene_object *object, param_type type) {
    static const param_value none;
    for (int i = 0; i < object->stage->param_count; i++) {
        if (object->stage->params[i].type == type) {
            return &object->values[i];
        }
    }
    return &none;
}

void wave_train_of(const scene_object *object, wave_train *train) {
    const param_value *gerstner = object_waves(object, PARAM_GERSTNER_WAVES);
    const param_value *sines = object_waves(object, PARAM_SINE_WAVES);
    const param_value *pull = object_role(object, ROLE_WAVE_GRAVITY, 0);
    const param_value *scaling = object_role(object, ROLE_WAVE_NORMALIZE, 0);
    const double gravity = pull ? pull->number[0] : earths_gravity;
    double total = 0;
    for (int i = 0; i < gerstner->wave_count; i++) {
        total += gerstner->waves[i].steepness;
    }
    const bool normalize = scaling && scaling->number[0] != 0 && total > 1;

    train->count = 0;
    for (int i = 0; i < gerstner->wave_count; i++) {
        wave_term *term = add_term(train, &gerstner->waves[i]);
        const double steepness = gerstner->waves[i].steepness / (normalize ? total : 1);
        term->frequency = sqrt(gravity / wavenumber(term)) / term->wavelength;
        term->rise = term->sway = steepness / wavenumber(term);
    }
    for (int i = 0; i < sines->wave_count; i++) {
        wave_term *term = add_term(train, &sines->waves[i]);
        term->frequency = sines->waves[i].speed / term->wavelength;
        term->rise = sines->waves[i].amplitude;
    }
}

static double phase_at(const wave_term *term, double x, double z, double time) {
    const double turns = (term->x * x + term->z * z) / term->wavelength - term->frequency * time;
    return turns - floor(turns);
}

static const wave_point still_water = {.tangent = {1, 0, 0}, .binormal = {0, 0, 1}};

static void add_wave(wave_point *point, const wave_term *term, double phase) {
    const double sine = sin_turns(phase);
    const double cosine = cos_turns(phase);
    const dvec3 offset = {term->x * term->sway * cosine, term->rise * sine,
                          term->z * term->sway * cosine};
    const dvec3 slope = {-term->x * term->sway * sine, term->rise * cosine,
                         -term->z * term->sway * sine};
    point->displacement = dvec3_add(point->displacement, offset);
    point->tangent = dvec3_add(point->tangent, dvec3_scale(slope, wavenumber(term) * term->x));
    point->binormal = dvec3_add(point->binormal, dvec3_scale(slope, wavenumber(term) * term->z));
}

/* The sideways motion's Jacobian is I - sum of s sin(f) D D^T, so the worst case is the larger
 * eigenvalue of sum of |s| D D^T. */
double wave_train_pinch(const wave_train *train) {
    double xx = 0;
    double xz = 0;
    double zz = 0;
    for (int i = 0; i < train->count; i++) {
        const wave_term *term = &train->terms[i];
        const double steepness = fabs(term->sway) * wavenumber(term);
        xx += steepness * term->x * term->x;
        xz += steepness * term->x * term->z;
        zz += steepness * term->z * term->z;
    }
    return (xx + zz + sqrt((xx - zz) * (xx - zz) + 4 * xz * xz)) / 2;
}

/* ---- Finding the rest points that the waves carry onto a line ---- */

enum {
    MAX_NEWTON_STEPS = 60,
    MAX_HALVINGS = 20,
    MAX_DEPTH = 40,
    MAX_TRIALS = 200000 /* about 20 ms for a handful of waves */
};
static const double close_enough = 1e-10;       /* of the reach */
static const double cells_a_wavelength = 512.0; /* a smaller loop is under 1e-5 wavelengths tall */

/* Rest points are measured from the line's foot, which keeps precision far from the origin. */
typedef struct {
    const wave_train *train;
    plumb_line line;
    double phases[2 * MAX_WAVES]; /* at the line's foot */
    double reach;                 /* no crossing's rest point is farther than this */
    double bend;                  /* a bound on the miss's second derivative */
    double smallest_cell;
    int trials;
    bool found;
    wave_crossings crossings;
} crossing_search;

/* Where one rest point ends up, how far that is from the line, and the derivatives of the miss. */
typedef struct {
    double x, z;
    wave_point point;
    dvec3 miss, by_x, by_z;
    double distance;
} trial;

static dvec3 off_line(const plumb_line *line, dvec3 v) {
    return (dvec3){v.x - line->lean_x * v.y, 0, v.z - line->lean_z * v.y};
}

static trial try_rest_point(crossing_search *search, double x, double z) {
    trial result = {.x = x, .z = z, .point = still_water};
    for (int i = 0; i < search->train->count; i++) {
        const wave_term *term = &search->train->terms[i];
        add_wave(&result.point, term, search->phases[i] + phase_at(term, x, z, 0));
    }
    result.miss = off_line(&search->line, dvec3_add((dvec3){x, 0, z}, result.point.displacement));
    result.by_x = off_line(&search->line, result.point.tangent);
    result.by_z = off_line(&search->line, result.point.binormal);
    result.distance = dvec3_length(result.miss);
    search->trials++;
    return result;
}

/* One step of Newton's method, halved until it helps. False when no step does. */
static bool step_closer(crossing_search *search, trial *best) {
    const double determinant = best->by_x.x * best->by_z.z - best->by_z.x * best->by_x.z;
    double dx = (best->by_z.x * best->miss.z - best->by_z.z * best->miss.x) / determinant;
    double dz = (best->by_x.z * best->miss.x - best->by_x.x * best->miss.z) / determinant;
    for (int i = 0; i < MAX_HALVINGS && isfinite(dx) && isfinite(dz); i++) {
        const trial next = try_rest_point(search, best->x + dx, best->z + dz);
        if (next.distance < best->distance) {
            *best = next;
            return true;
        }
        dx /= 2;
        dz /= 2;
    }
    return false;
}

static void converge(crossing_search *search, trial best) {
    for (int i = 0; best.distance > close_enough * search->reach; i++) {
        if (i == MAX_NEWTON_STEPS || !step_closer(search, &best)) {
            return;
        }
    }
    wave_crossings *known = &search->crossings;
    if (!search->found || best.point.displacement.y < known->lowest.displacement.y) {
        known->lowest = best.point;
    }
    if (!search->found || best.point.displacement.y > known->highest.displacement.y) {
        known->highest = best.point;
    }
    search->found = true;
}

/* Taylor's bound, along the miss: true if no point within `radius` can close it. */
static bool out_of_range(const crossing_search *search, const trial *centre, double radius) {
    const dvec3 along = dvec3_unit(centre->miss);
    const dvec3 slope = {dvec3_dot(along, centre->by_x), 0, dvec3_dot(along, centre->by_z)};
    return centre->distance > (dvec3_length(slope) + search->bend * radius / 2) * radius;
}

/* Quarters the square within reach again and again, dropping the parts that hold no crossing. */
static bool search_everywhere(crossing_search *search) {
    struct cell {
        double x, z, half;
        int depth;
    } stack[3 * MAX_DEPTH + 1] = {{0, 0, search->reach, 0}};
    for (int count = 1; count > 0;) {
        if (search->trials > MAX_TRIALS) {
            return false;
        }
        const struct cell cell = stack[--count];
        const trial centre = try_rest_point(search, cell.x, cell.z);
        if (out_of_range(search, &centre, cell.half * sqrt(2))) {
            continue;
        }
        if (cell.half <= search->smallest_cell || cell.depth == MAX_DEPTH) {
            converge(search, centre);
            continue;
        }
        const double half = cell.half / 2;
        for (int i = 0; i < 4; i++) {
            stack[count++] = (struct cell){cell.x + (i & 1 ? half : -half),
                                           cell.z + (i & 2 ? half : -half), half, cell.depth + 1};
        }
    }
    return search->found;
}

wave_crossings wave_train_cross(const wave_train *train, plumb_line line, double time) {
    crossing_search search = {.train = train, .line = line, .smallest_cell = HUGE_VAL};
    const double lean = dvec3_length((dvec3){line.lean_x, 0, line.lean_z});
    double squeeze = wave_train_pinch(train);
    for (int i = 0; i < train->count; i++) {
        const wave_term *term = &train->terms[i];
        const double drift = fabs(term->sway) + lean * fabs(term->rise);
        search.phases[i] = phase_at(term, line.x, line.z, time);
        search.reach += drift;
        search.bend += drift * wavenumber(term) * wavenumber(term);
        squeeze += lean * fabs(term->rise) * wavenumber(term);
        if (drift > 0) {
            search.smallest_cell =
                fmin(search.smallest_cell, term->wavelength / cells_a_wavelength);
        }
    }
    const trial foot = try_rest_point(&search, 0, 0);
    search.crossings.lowest = search.crossings.highest = foot.point;
    converge(&search, foot);
    /* Below 1 the sideways motion is a contraction, so the first crossing is the only one. */
    search.crossings.complete = (search.found && squeeze < 1) || search_everywhere(&search);
    return search.crossings;
}
