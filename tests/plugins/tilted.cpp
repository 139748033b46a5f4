// A plugin in C++20, where designators must follow the order of the members. test_headers.py builds it.
#include <string>
#include <tarn/export.h>

namespace
{

struct tilted {
    double rise;
};

struct count {
    tarn_input in;
};

const tarn_param tilted_params[] = {TARN_NUMBER(tilted, rise, .fallback = 1, .help = "Toward the east"), {}};
const tarn_param count_params[] = {TARN_INPUT(count, in, .help = "The heights", .required = true), {}};

tarn_status tilt(const tarn_call *call, const tarn_points *points)
{
    const auto *self = static_cast<const tilted *>(call->params);
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] = static_cast<float>(self->rise * points->x[i]);
    }
    return TARN_OK;
}

tarn_status write_count(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    std::string text = std::to_string(tarn_region_samples(piece->region));
    tarn_file *file = nullptr;
    TARN_TRY(part->job->files->create(call, "count.txt", &file));
    return part->job->files->append(call, file, text.data(), text.size());
}

const tarn_exporter exporter = {.size = sizeof exporter, .write = write_count};
const tarn_extension extensions[] = {{TARN_EXPORTER_EXTENSION, &exporter}, {}};

} // namespace

TARN_PLUGIN(TARN_NODE(tilted, .params = tilted_params, .points = tilt),
            TARN_NODE(count, .kind = TARN_EXPORTER, .params = count_params, .extensions = extensions));
