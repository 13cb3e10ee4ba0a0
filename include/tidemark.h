/* tidemark: a CPU reference renderer for shaders, and a judge of the frames that GPUs draw of them.
 *
 * Every type is opaque and every enumeration may gain values, so programs keep working as the
 * library grows. The library never prints or exits, and has no global state. A context serves one
 * thread at a time; separate contexts may work at once, and may share a scene that nobody changes.
 *
 * A call that can fail returns a tide_status, and leaves its reason in tide_context_error(). It
 * refuses a null argument that is not optional; the context, and the object of a call that cannot
 * fail, must not be null. Text is UTF-8, lengths are in metres, and times in seconds. */
#ifndef TIDEMARK_H
#define TIDEMARK_H

#include <stddef.h>
#include <stdint.h>

#define TIDE_VERSION "1.3.0"

#if defined(__GNUC__)
#define TIDE_API __attribute__((visibility("default")))
#else
#define TIDE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum tide_status {
    TIDE_OK = 0,
    TIDE_ERROR_ARGUMENT = 1, /* the call itself is wrong */
    TIDE_ERROR_INPUT = 2,    /* a file or value is malformed or senseless */
    TIDE_ERROR_LIMIT = 3,    /* input is past a documented limit */
    TIDE_ERROR_IO = 4,       /* a file could not be read or written */
    TIDE_ERROR_MEMORY = 5
} tide_status;

typedef struct tide_context tide_context;
typedef struct tide_scene tide_scene;
typedef struct tide_frame tide_frame;

/* The version of the library that is running, as TIDE_VERSION spells it. */
TIDE_API const char *tide_version(void);

/* ---- Contexts ------------------------------------------------------------------------------- */

/* A context holds settings, scratch memory and the last error. Null when memory runs out. */
TIDE_API tide_context *tide_context_create(void);
/* Like every tide_..._free function, this accepts null. */
TIDE_API void tide_context_free(tide_context *context);

/* Why the last failing call failed, in one line; a shader's own line may follow it. Valid until the
 * context is next used. */
TIDE_API const char *tide_context_error(const tide_context *context);

/* Callbacks run on the thread that called the library. Null, the default, turns one off. */
typedef void tide_warning_callback(void *user, const char *message);
typedef void tide_progress_callback(void *user, const char *task, int done, int total);
TIDE_API void tide_context_on_warning(tide_context *context, tide_warning_callback *callback,
                                      void *user);
TIDE_API void tide_context_on_progress(tide_context *context, tide_progress_callback *callback,
                                       void *user);

/* From 1 to TIDE_MAX_THREADS, or 0, the default, for one a core that the process may use. No pixel
 * depends on it. */
#define TIDE_MAX_THREADS 1024
TIDE_API tide_status tide_context_set_threads(tide_context *context, int threads);
TIDE_API int tide_context_threads(const tide_context *context);

/* "auto" (the default), "avx512", "avx2", "sse2" or "neon". Fails for one that this CPU lacks. No
 * pixel depends on it. tide_context_isa names the one in use. */
TIDE_API tide_status tide_context_set_isa(tide_context *context, const char *name);
TIDE_API const char *tide_context_isa(const tide_context *context);

/* ---- Files ---------------------------------------------------------------------------------- */

/* Every file that the library writes appears whole or not at all. These three extend that to a
 * piece of work: after tide_files_begin, files that the context reads cannot be overwritten, and
 * those that it writes wait until tide_files_commit puts them all in place, or tide_files_discard
 * drops them. Pipes and devices are written at once. The pairs nest, and the outermost decides. */
TIDE_API void tide_files_begin(tide_context *context);
TIDE_API tide_status tide_files_commit(tide_context *context);
TIDE_API void tide_files_discard(tide_context *context);

/* For a signal handler that then ends the process: removes the waiting outputs' hidden files, and
 * changes nothing else. It is safe if the signal interrupts the thread that uses the context. The
 * library's own threads take no signals. */
TIDE_API void tide_files_abandon(const tide_context *context);

/* Writes the caller's own bytes under the same rules. */
TIDE_API tide_status tide_files_write(tide_context *context, const char *path, const void *data,
                                      size_t size);

/* ---- Scenes --------------------------------------------------------------------------------- */

/* Reads a scene file and all that it names. On failure *result is null. A scene does not belong to
 * the context that loaded it. */
TIDE_API tide_status tide_scene_load(tide_context *context, const char *path, tide_scene **result);

/* Meshes, textures, instances and shaders from your own memory, under names that scene text uses in
 * place of file names. Each is copied as it is added, and replaces any of its kind with that name.
 */
typedef struct tide_assets tide_assets;

/* Reads a scene from JSON text. A name in it is looked up in `assets`, and then as a file relative
 * to `directory`. Either may be null; with no directory, no file is opened. The assets may be
 * freed at once. */
TIDE_API tide_status tide_scene_parse(tide_context *context, const char *json,
                                      const tide_assets *assets, const char *directory,
                                      tide_scene **result);

/* A scene to edit apart from the original. It shares the meshes and textures, so it is cheap. */
TIDE_API tide_status tide_scene_copy(tide_context *context, const tide_scene *original,
                                     tide_scene **result);
TIDE_API void tide_scene_free(tide_scene *scene);

/* Changes one value, and checks the scene as if its file had said so. `key` is "OBJECT.PARAM" or a
 * path: "camera.fov_y", "sea.waves[0].steepness", "rock.transform.position". `value` is JSON, or
 * unquoted text such as "#06304f" or "1,2,3"; "null" removes the key. Like the two after it, this
 * changes nothing if it fails. */
TIDE_API tide_status tide_scene_set(tide_context *context, tide_scene *scene, const char *key,
                                    const char *value);
TIDE_API tide_status tide_scene_set_time(tide_context *context, tide_scene *scene, double seconds);
TIDE_API tide_status tide_scene_set_size(tide_context *context, tide_scene *scene, int width,
                                         int height);

/* Replaces each built-in effect with its twin: the same effect, written in GLSL. */
TIDE_API tide_status tide_scene_use_twins(tide_context *context, tide_scene *scene);

TIDE_API int tide_scene_width(const tide_scene *scene);
TIDE_API int tide_scene_height(const tide_scene *scene);
TIDE_API double tide_scene_time(const tide_scene *scene);

/* The paths of the files that the scene was read from, counting from 0; null past the last. Valid
 * until the scene is changed or freed. */
TIDE_API const char *tide_scene_input(const tide_scene *scene, int index);

/* ---- Assets in memory ----------------------------------------------------------------------- */

/* Null when memory runs out. */
TIDE_API tide_assets *tide_assets_create(void);
TIDE_API void tide_assets_free(tide_assets *assets);

/* 3 floats a vertex in `positions` and `normals`, and 2 in `uvs`; the last two may be null. Front
 * faces are counter-clockwise. With null `indices`, `index_count` is ignored and each three
 * vertices are a triangle. */
TIDE_API tide_status tide_assets_add_mesh(tide_context *context, tide_assets *assets,
                                          const char *name, size_t vertex_count,
                                          const float *positions, const float *normals,
                                          const float *uvs, size_t index_count,
                                          const uint32_t *indices);

/* Tight rows, top row first. `channels` is 1 (grey), 3 (RGB) or 4 (RGBA), and `bits` is 8 or 16,
 * for uint8_t or uint16_t samples. */
TIDE_API tide_status tide_assets_add_texture(tide_context *context, tide_assets *assets,
                                             const char *name, int width, int height, int channels,
                                             int bits, const void *texels);

/* 12 floats an instance: the rows of a 3x4 matrix. */
TIDE_API tide_status tide_assets_add_instances(tide_context *context, tide_assets *assets,
                                               const char *name, size_t count,
                                               const float *matrices);

/* The bytes of a file: a shader's text or SPIR-V, a file that it includes, or an object's
 * instance_colors or instance_custom. */
TIDE_API tide_status tide_assets_add_file(tide_context *context, tide_assets *assets,
                                          const char *name, const void *data, size_t size);

/* ---- The scene format ----------------------------------------------------------------------- */

/* Counting from 0; null past the last. */
TIDE_API const char *tide_stage_name(int index);

/* Each of these four gives text for tide_text_free, or null on failure. */

/* For people: the parameters of a stage or a generator, with their defaults, ranges and meanings.
 * A null name gives every stage. */
TIDE_API tide_status tide_stage_describe(tide_context *context, const char *name, char **text);
/* For programs: the same and all other keys of a scene file, as a JSON Schema (draft 7). */
TIDE_API tide_status tide_scene_schema(tide_context *context, char **json);
/* A small scene that shows the stage of that name, and needs no other file. */
TIDE_API tide_status tide_scene_starter(tide_context *context, const char *effect, char **json);
/* A scene that shows the .gdshader file `shader`, to be saved in the folder of `scene_path`. */
TIDE_API tide_status tide_scene_around_shader(tide_context *context, const char *shader,
                                              const char *scene_path, char **json);

TIDE_API void tide_text_free(char *text);

/* Writes an effect's starter scene to `path`, with the effect as GLSL to edit in a .vert and a
 * .frag file beside it. It writes all three or none, and replaces no file. */
TIDE_API tide_status tide_scene_write_as_shader(tide_context *context, const char *effect,
                                                const char *path);

/* ---- Frames --------------------------------------------------------------------------------- */

/* How a depth picture stores a point at view depth z, between the camera's near n and far f. */
typedef enum tide_depth_convention {
    TIDE_DEPTH_VIEW = 0,             /* z: metres along the camera's axis */
    TIDE_DEPTH_DISTANCE = 1,         /* metres from the eye */
    TIDE_DEPTH_ZERO_TO_ONE = 2,      /* d = f (z - n) / (z (f - n)), as a depth buffer holds it */
    TIDE_DEPTH_REVERSED = 3,         /* 1 - d */
    TIDE_DEPTH_MINUS_ONE_TO_ONE = 4, /* 2 d - 1: OpenGL's normalised device z */
    TIDE_DEPTH_LOGARITHMIC = 5       /* log(1 + z) / log(1 + f), as three.js writes it */
} tide_depth_convention;

/* "view", "distance", "zero-to-one", "reversed", "minus-one-to-one" or "logarithmic"; null past
 * the last. */
TIDE_API const char *tide_depth_convention_name(tide_depth_convention convention);

/* The pictures that a render can fill. Each is the scene's size, top row first. "The surface" is
 * the nearest one at the pixel; where there is none, its layers hold 0, and the ids UINT32_MAX. */
typedef enum tide_layer {
    TIDE_LAYER_COLOR = 1,     /* 4 bytes: R, G, B and 255 */
    TIDE_LAYER_DEPTH = 2,     /* 1 float; `far` in view depth where nothing was drawn */
    TIDE_LAYER_LINEAR = 4,    /* 4 floats: the colour before clamping and encoding, and 1 */
    TIDE_LAYER_UNLIT = 8,     /* 4 floats: the surface's base colour, not encoded, and 1 */
    TIDE_LAYER_NORMAL = 16,   /* 4 floats: its unit normal in the world, and 1 */
    TIDE_LAYER_POSITION = 32, /* 4 floats: its position in the world, and 1 */
    TIDE_LAYER_IDS = 64,      /* 4 uint32_t: its object, instance and triangle, and 0 */
    /* The pictures that the first planar water reads. A scene with none fails to render them. */
    TIDE_LAYER_WATER_DISTANCE = 128,   /* 1 float: distance from the eye / far */
    TIDE_LAYER_WATER_REFRACTION = 256, /* as TIDE_LAYER_COLOR */
    TIDE_LAYER_WATER_REFLECTION = 512, /* as TIDE_LAYER_COLOR */
    /* 4 floats: the surface's value of the variable that tide_frame_set_variable names. A scalar
     * fills the first three; a missing third is 0, and a missing fourth 1. */
    TIDE_LAYER_VARIABLE = 1024
} tide_layer;

/* A frame receives the layers given as a sum of tide_layer values, and takes its size from each
 * scene that is rendered into it. Null when memory runs out. */
TIDE_API tide_frame *tide_frame_create(unsigned layers);
TIDE_API void tide_frame_free(tide_frame *frame);

/* Adds a layer that is drawn straight into the caller's `size` bytes, with `pitch` bytes from row
 * to row. Both `pixels` and `pitch` must be multiples of the sample's size; multiples of 64 are the
 * fastest. A render that would not fit fails. */
TIDE_API tide_status tide_frame_attach(tide_context *context, tide_frame *frame, tide_layer layer,
                                       void *pixels, size_t pitch, size_t size);

/* How later renders fill TIDE_LAYER_DEPTH. The default is TIDE_DEPTH_VIEW. */
TIDE_API tide_status tide_frame_set_depth_convention(tide_context *context, tide_frame *frame,
                                                     tide_depth_convention convention);

/* Names the shaders' variable that later renders put in TIDE_LAYER_VARIABLE: "foam", "VERTEX.y",
 * or as of one line, "uv@41" or "uv@water.frag:41". In a .png, `low` is black and `high` is white;
 * if they are equal, the values choose the range, and a warning gives it unless it is 0 to 1. */
TIDE_API tide_status tide_frame_set_variable(tide_context *context, tide_frame *frame,
                                             const char *name, double low, double high);

/* Draws the scene at its current time. Once a context and a frame have grown to fit a scene, this
 * allocates nothing. After a failure the frame is empty. */
TIDE_API tide_status tide_render(tide_context *context, const tide_scene *scene, tide_frame *frame);

/* 0 for an empty frame. */
TIDE_API int tide_frame_width(const tide_frame *frame);
TIDE_API int tide_frame_height(const tide_frame *frame);

/* A layer's top row, valid until the next render; null if the frame lacks it or is empty. `pitch`
 * may be null. */
TIDE_API const void *tide_frame_pixels(const tide_frame *frame, tide_layer layer, size_t *pitch);

/* The extension chooses the format: .png for 8-bit layers, .exr for the others, .pfm for floats,
 * and .raw for any, as in memory with tight rows. No extension means .png or .exr. The unlit
 * colour, a variable, normals (as (n + 1) / 2) and ids (as arbitrary colours) also go into .png, to
 * look at. */
TIDE_API tide_status tide_frame_write(tide_context *context, const tide_frame *frame,
                                      tide_layer layer, const char *path);

/* ---- Sequences ------------------------------------------------------------------------------ */

/* A list of layers to write to files, for one still frame or for an animation. Files are encoded on
 * further threads while the next frame is drawn. */
typedef struct tide_sequence tide_sequence;

/* One still frame with no outputs. Null when memory runs out. */
TIDE_API tide_sequence *tide_sequence_create(void);
TIDE_API void tide_sequence_free(tide_sequence *sequence);

/* Sets a layer's file, whose format is chosen as by tide_frame_write. */
TIDE_API tide_status tide_sequence_set_output(tide_context *context, tide_sequence *sequence,
                                              tide_layer layer, const char *path);
TIDE_API tide_status tide_sequence_set_depth_convention(tide_context *context,
                                                        tide_sequence *sequence,
                                                        tide_depth_convention convention);
TIDE_API tide_status tide_sequence_set_variable(tide_context *context, tide_sequence *sequence,
                                                const char *name, double low, double high);

/* Makes it an animation: frame k, from 0, is at the scene's time + k / fps. The last "%d" or "%0Nd"
 * in each path becomes k, and the rest stays as it is. A path with neither must be a pipe or a
 * device, and receives one raw frame after another. Each frame's files are put in place as soon as
 * they are all written, and with them any others that wait for tide_files_commit. */
TIDE_API tide_status tide_sequence_set_frames(tide_context *context, tide_sequence *sequence,
                                              int count, double fps);

/* Keeps only part `index`, from 1, of `count` consecutive and nearly equal parts. */
TIDE_API tide_status tide_sequence_set_shard(tide_context *context, tide_sequence *sequence,
                                             int index, int count);

/* Draws and writes it, reporting progress. The scene is not changed. */
TIDE_API tide_status tide_render_sequence(tide_context *context, const tide_scene *scene,
                                          const tide_sequence *sequence);

/* ---- Probing -------------------------------------------------------------------------------- */

/* One pixel's story: each fragment there in drawing order, with its vertices before and after the
 * stage and the stage's intermediate values, or its shader's run line by line; then the pixel's
 * colour, depth and tolerance. */
typedef struct tide_probe_report tide_probe_report;

/* Pixel (0, 0) is at the top left. On failure *result is null. More than 4096 fragments at the
 * pixel are TIDE_ERROR_LIMIT. */
TIDE_API tide_status tide_probe(tide_context *context, const tide_scene *world, int x, int y,
                                tide_probe_report **result);
TIDE_API void tide_probe_report_free(tide_probe_report *report);

/* Both last as long as the report. */
TIDE_API const char *tide_probe_report_text(const tide_probe_report *report);
TIDE_API const char *tide_probe_report_json(const tide_probe_report *report);

/* ---- Statistics ----------------------------------------------------------------------------- */

typedef enum tide_statistic {
    TIDE_STATISTIC_WALL_MS = 0,
    TIDE_STATISTIC_SERIAL_MS = 1, /* on one thread alone; known only for the whole frame */
    /* The phases, each as the mean over the threads. */
    TIDE_STATISTIC_VERTEX_MS = 2,
    TIDE_STATISTIC_BINNING_MS = 3,
    TIDE_STATISTIC_SETUP_MS = 4,
    TIDE_STATISTIC_RASTER_MS = 5,
    TIDE_STATISTIC_SHADE_MS = 6,
    TIDE_STATISTIC_RESOLVE_MS = 7,
    TIDE_STATISTIC_TRIANGLES_IN = 8,
    TIDE_STATISTIC_TRIANGLES_CULLED = 9, /* off screen, facing away or between pixel centres */
    TIDE_STATISTIC_TRIANGLES_CLIPPED = 10,
    TIDE_STATISTIC_TRIANGLES_NON_FINITE = 11,
    TIDE_STATISTIC_TRIANGLES_DRAWN = 12,
    /* Each "shaded" over its "lanes" is the share of the SIMD lanes that did useful work. */
    TIDE_STATISTIC_VERTICES_SHADED = 13,
    TIDE_STATISTIC_VERTEX_LANES = 14,
    TIDE_STATISTIC_PIXELS_SHADED = 15,
    TIDE_STATISTIC_PIXEL_LANES = 16
} tide_statistic;

/* The value's name in lower case, such as "wall_ms"; null past the last. */
TIDE_API const char *tide_statistic_name(tide_statistic statistic);

/* Makes later renders into this frame time and count their work, which slows them slightly. */
TIDE_API void tide_frame_collect_statistics(tide_frame *frame, int enabled);

/* Of the last render. Passes count from 0, in the order drawn; what does not exist is 0 or null. */
#define TIDE_ALL_PASSES (-1)
TIDE_API int tide_frame_pass_count(const tide_frame *frame);
TIDE_API const char *tide_frame_pass_name(const tide_frame *frame, int pass);
TIDE_API double tide_frame_statistic(const tide_frame *frame, int pass, tide_statistic statistic);

/* ---- Captures ------------------------------------------------------------------------------- */

/* A capture says where a port's frame is and how it is stored. Nothing is read until it is judged,
 * and it can be judged any number of times. */
typedef struct tide_capture tide_capture;

/* tide_check needs one or more parts besides the mask, and judges only those. */
typedef enum tide_capture_part {
    TIDE_CAPTURE_COLOR = 0,
    TIDE_CAPTURE_DEPTH = 1,
    TIDE_CAPTURE_MASK = 2,   /* pixels that are bright and opaque in it are ignored */
    TIDE_CAPTURE_NORMAL = 3, /* in world or view space; integers hold (n + 1) / 2 */
    TIDE_CAPTURE_UNLIT = 4   /* the colour before lighting */
} tide_capture_part;

/* Null when memory runs out. */
TIDE_API tide_capture *tide_capture_create(void);
TIDE_API void tide_capture_free(tide_capture *capture);

/* What reports call the capture; by default, its file. Strings are copied. */
TIDE_API tide_status tide_capture_set_name(tide_context *context, tide_capture *capture,
                                           const char *name);

/* A PNG, TGA, BMP, EXR or PFM file, or a raw dump if the part has a layout. */
TIDE_API tide_status tide_capture_set_file(tide_context *context, tide_capture *capture,
                                           tide_capture_part part, const char *path);

/* The same bytes in memory. They are not copied, and must last until the capture is judged. */
TIDE_API tide_status tide_capture_set_memory(tide_context *context, tide_capture *capture,
                                             tide_capture_part part, const void *data, size_t size);

/* Declares a part to be raw, little-endian pixels: "rgba8", "bgra8", "rgb8", "r8", "rgba16", "r16",
 * "rgba16f", "r16f", "rgba32f" or "r32f"; null for a picture file. A width and height of 0 mean the
 * scene's, and a pitch (bytes from row to row) of 0 means tight rows. */
TIDE_API tide_status tide_capture_set_layout(tide_context *context, tide_capture *capture,
                                             tide_capture_part part, const char *format, int width,
                                             int height, size_t pitch);

/* Not 0: the part holds its bottom row first, as glReadPixels gives it. */
TIDE_API tide_status tide_capture_set_bottom_up(tide_context *context, tide_capture *capture,
                                                tide_capture_part part, int bottom_up);

typedef enum tide_depth_packing {
    TIDE_PACKING_NONE = 0,       /* depth is the first channel */
    TIDE_PACKING_RED_FIRST = 1,  /* four bytes, the most significant in red */
    TIDE_PACKING_ALPHA_FIRST = 2 /* four bytes, the most significant in alpha */
} tide_depth_packing;

/* "none", "red-first" or "alpha-first"; null past the last. */
TIDE_API const char *tide_depth_packing_name(tide_depth_packing packing);

/* The default is view depth, not packed. Integers span the convention's whole range, which for
 * view depth and distance is 0 to the camera's far. */
TIDE_API tide_status tide_capture_set_depth_format(tide_context *context, tide_capture *capture,
                                                   tide_depth_convention convention,
                                                   tide_depth_packing packing);

/* Which channel of an EXR file holds the depth. Null, the default, looks for the usual names. */
TIDE_API tide_status tide_capture_set_depth_channel(tide_context *context, tide_capture *capture,
                                                    const char *name);

typedef enum tide_gpu {
    TIDE_GPU_DESKTOP = 0,
    TIDE_GPU_MOBILE = 1 /* may also use mediump, coarser lookups and 16-bit depth */
} tide_gpu;

/* "desktop" or "mobile"; null past the last. */
TIDE_API const char *tide_gpu_name(tide_gpu gpu);

/* The kind of GPU that drew the capture. The default is TIDE_GPU_DESKTOP. */
TIDE_API tide_status tide_capture_set_gpu(tide_context *context, tide_capture *capture,
                                          tide_gpu gpu);

/* Not 0: tide_diff compares alpha too, when this capture is its `actual`. */
TIDE_API tide_status tide_capture_compare_alpha(tide_context *context, tide_capture *capture,
                                                int compares);

/* Leaves a rectangle out of the verdict, as well as what the mask covers. */
TIDE_API tide_status tide_capture_ignore(tide_context *context, tide_capture *capture, int x, int y,
                                         int width, int height);

/* ---- Judging -------------------------------------------------------------------------------- */

/* A report collects the findings of the three calls below, in order. They return TIDE_OK whenever
 * they add to it: a capture that is wrong, missing or unreadable is a finding, not an error. */
typedef struct tide_report tide_report;

typedef enum tide_report_flag {
    TIDE_REPORT_NO_DIAGNOSIS = 1, /* skips the search for a cause, which can take seconds */
    TIDE_REPORT_PICTURES = 2      /* keeps the pictures that HTML and PNG reports show */
} tide_report_flag;

/* `flags` is a sum of tide_report_flag values. Null when memory runs out. */
TIDE_API tide_report *tide_report_create(unsigned flags);
TIDE_API void tide_report_free(tide_report *report);

/* Judges whether a conformant GPU could have drawn the capture from the scene. */
TIDE_API tide_status tide_check(tide_context *context, const tide_scene *scene,
                                const tide_capture *capture, tide_report *report);

/* Checks shard `index` (from 1) of `count` of the pairs in a suite file. A missing capture fails.
 * Only the checks that do not pass keep pictures. */
TIDE_API tide_status tide_check_suite(tide_context *context, const char *path, int index, int count,
                                      tide_report *report);

/* Compares the TIDE_CAPTURE_COLOR parts of two captures, which may hold colour or depth, under the
 * mask and rectangles of `actual`. It passes if at most `max_pixels` plus `max_share` (0 to 1) of
 * the pixels differ by more than `tolerance`: in 8-bit levels, or as stored if both hold floats. */
TIDE_API tide_status tide_diff(tide_context *context, const tide_capture *expected,
                               const tide_capture *actual, double tolerance, uint64_t max_pixels,
                               double max_share, tide_report *report);

/* ---- Reports -------------------------------------------------------------------------------- */

/* The values are the commands' exit statuses. */
typedef enum tide_verdict { TIDE_PASS = 0, TIDE_FAIL = 1, TIDE_CANNOT_JUDGE = 2 } tide_verdict;

/* TIDE_FAIL if any finding failed, or else TIDE_CANNOT_JUDGE if any could not be judged. */
TIDE_API tide_verdict tide_report_verdict(const tide_report *report);

TIDE_API size_t tide_report_count(const tide_report *report);
/* Past the last finding, these give TIDE_CANNOT_JUDGE and null. The cause is a name such as "time"
 * or "unknown", and null unless the finding failed. The explanation is a sentence, or empty. */
TIDE_API tide_verdict tide_finding_verdict(const tide_report *report, size_t index);
TIDE_API const char *tide_finding_cause(const tide_report *report, size_t index);
TIDE_API const char *tide_finding_explanation(const tide_report *report, size_t index);
/* The line of a shader that a failure's cause lies in. Null and 0 if it names none. */
TIDE_API const char *tide_finding_file(const tide_report *report, size_t index);
TIDE_API int tide_finding_line(const tide_report *report, size_t index);

typedef enum tide_report_format {
    TIDE_REPORT_TEXT = 0,
    TIDE_REPORT_JSON = 1, /* has every figure */
    TIDE_REPORT_JUNIT = 2,
    TIDE_REPORT_HTML = 3,
    TIDE_REPORT_DIFFERENCE_PNG = 4 /* of the last finding; empty if it has no pictures */
} tide_report_format;

/* The bytes belong to the report, and last until it is next encoded or freed. A zero byte, not
 * counted in `size`, follows text. `size` may be null. */
TIDE_API tide_status tide_report_encode(tide_context *context, tide_report *report,
                                        tide_report_format format, const char **data, size_t *size);

/* ---- Listings ------------------------------------------------------------------------------- */

/* A list, as lines for people and as JSON. The calls that make one leave null on failure. */
typedef struct tide_listing tide_listing;

/* The shaders' lines at which conformant GPUs may draw the scene visibly differently. */
TIDE_API tide_status tide_lint(tide_context *context, const tide_scene *scene,
                               tide_listing **listing);
/* The captures that a suite file expects. */
TIDE_API tide_status tide_suite_list(tide_context *context, const char *path,
                                     tide_listing **listing);
/* Draws the scene once, with a clock on each line of its shaders, and lists up to `most` lines, the
 * costliest first. */
TIDE_API tide_status tide_scene_time_lines(tide_context *context, const tide_scene *scene,
                                           size_t most, tide_listing **listing);
TIDE_API void tide_listing_free(tide_listing *listing);

TIDE_API size_t tide_listing_count(const tide_listing *listing);
/* Both last as long as the listing. */
TIDE_API const char *tide_listing_text(const tide_listing *listing);
TIDE_API const char *tide_listing_json(const tide_listing *listing);

/* ---- Water heights -------------------------------------------------------------------------- */

/* In these calls `object` names a noise_ocean or gerstner_ocean with a flat mesh, or an object with
 * a shader, whose vertex half is then run. Null means the scene's first ocean, with a warning if it
 * has others. */

typedef enum tide_water_method {
    /* The smooth surface of which the drawn mesh is a faceted copy. It goes on past the mesh. */
    TIDE_WATER_SURFACE = 0,
    /* The noise ocean's own script, faults included: one unfiltered texel, and no transform. */
    TIDE_WATER_ORIGINAL = 1
} tide_water_method;

/* Bits that qualify an answer. A call that sets any also gives one warning. */
typedef enum tide_water_note {
    TIDE_WATER_AMBIGUOUS = 1,    /* a crest loops here; the answer is for the top surface */
    TIDE_WATER_OUT_OF_BOUNDS = 2 /* the original script reads outside its texture, and gives 0 */
} tide_water_note;

/* `points` holds `count` triples of world X, world Z and time, each within 1e9 of zero. Each result
 * may be null: `heights` takes `count` world Ys in metres, `normals` 3 * count parts of unit
 * vectors, and `notes` `count` sets of tide_water_note. TIDE_WATER_ORIGINAL has no normals. */
TIDE_API tide_status tide_water_heights(tide_context *context, const tide_scene *scene,
                                        const char *object, tide_water_method method, size_t count,
                                        const double *points, double *heights, double *normals,
                                        unsigned *notes);

/* The seconds after which the surface repeats: 0 if it never moves, and infinity if it does not
 * repeat, to a millionth of a cycle, within 1000 cycles of its slowest wave. It refuses a shader.
 */
TIDE_API tide_status tide_water_period(tide_context *context, const tide_scene *scene,
                                       const char *object, double *seconds);

/* Compares a port's own heights, a CSV file with the columns x, z, time and height, with
 * tide_water_heights. They pass if none is more than `tolerance` metres out. Rows under a loop are
 * counted but not judged. Free the report with tide_water_report_free. */
#define TIDE_WATER_TOLERANCE 0.01
typedef struct tide_water_report tide_water_report;
TIDE_API tide_status tide_water_check(tide_context *context, const tide_scene *scene,
                                      const char *object, tide_water_method method,
                                      const char *csv_path, double tolerance,
                                      tide_water_report **report);
TIDE_API void tide_water_report_free(tide_water_report *report);

TIDE_API int tide_water_report_passed(const tide_water_report *report);
TIDE_API double tide_water_report_worst_error(const tide_water_report *report);
/* Lines for people, and the same facts as JSON; both name a failure's cause. They live as long as
 * the report. */
TIDE_API const char *tide_water_report_text(const tide_water_report *report);
TIDE_API const char *tide_water_report_json(const tide_water_report *report);

/* ---- Export --------------------------------------------------------------------------------- */

typedef enum tide_export_flag {
    TIDE_EXPORT_NO_DISPLACED = 1 /* leave out the displaced vertices, which are the bulk of it */
} tide_export_flag;

/* Writes every input that a port needs into `directory`, which is made if need be: meshes as GLB,
 * textures as PNG, instance buffers, bias tables, displaced vertices, uniforms.json, which lists
 * them all, and a scene.json that renders to the same bits. Either all of the files appear or none
 * does. `flags` is a sum of tide_export_flag values. */
TIDE_API tide_status tide_export(tide_context *context, const tide_scene *scene,
                                 const char *directory, unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
