/* The panel and the messages over the scene, in Dear ImGui. It only lays out what the C side holds. */
#include "viewer/panel.h"

#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <unistd.h>

namespace
{

/* Lengths are in heights of the font, so that they follow the screen's scale. */
constexpr float FONT_PIXELS = 15;
constexpr float PANEL_WIDTH = 21.5F, LABEL_WIDTH = 7.6F, MARGIN = 0.6F, TIP_WIDTH = 24;
constexpr float LIST_SHARE = 0.27F; /* of the window's height, at most, for the list of nodes */

const ImVec4 ACCENT(0.36F, 0.69F, 0.80F, 1), EDITED(0.96F, 0.76F, 0.38F, 1),
    TROUBLE(0.33F, 0.09F, 0.09F, 0.95F);

constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                                   ImGuiWindowFlags_NoFocusOnAppearing;
constexpr ImGuiWindowFlags OVERLAY = FIXED | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs;

struct {
    float scale, density; /* layout units for each of the design's, and pixels for each layout unit */
    ImFont *fixed_font;
    int32_t scrolled_to; /* the picked node that the list was last brought to, counted from 1 */
    bool in_gesture;     /* the item being held has made an edit */
} state;

float em(float count)
{
    return std::round(count * FONT_PIXELS * state.scale);
}

/* ---- Looks ---- */

/* DejaVu where a system keeps it, else the font that ImGui has built in. */
ImFont *add_font(const char *file, float pixels)
{
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    for (const char *folder :
         {"truetype/dejavu", "dejavu-sans-fonts", "dejavu-sans-mono-fonts", "dejavu", "TTF"}) {
        char path[256];
        std::snprintf(path, sizeof path, "/usr/share/fonts/%s/%s", folder, file);
        if (access(path, R_OK) == 0) {
            return atlas->AddFontFromFileTTF(path, std::round(pixels), nullptr,
                                             atlas->GetGlyphRangesCyrillic());
        }
    }
    ImFontConfig config;
    config.SizePixels = std::round(pixels * 13 / FONT_PIXELS);
    return atlas->AddFontDefault(&config);
}

void set_colours(ImVec4 *colours)
{
    auto paint = [colours](ImVec4 colour, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts) {
            colours[part] = colour;
        }
    };
    paint({0.89F, 0.91F, 0.93F, 1}, {ImGuiCol_Text});
    paint({0.62F, 0.66F, 0.71F, 1}, {ImGuiCol_TextDisabled});
    paint({0.085F, 0.098F, 0.118F, 0.95F}, {ImGuiCol_WindowBg});
    paint({0.12F, 0.14F, 0.165F, 1}, {ImGuiCol_PopupBg});
    paint({0, 0, 0, 0}, {ImGuiCol_ScrollbarBg});
    paint({0.17F, 0.195F, 0.23F, 1}, {ImGuiCol_FrameBg, ImGuiCol_Button});
    paint({0.22F, 0.25F, 0.29F, 1}, {ImGuiCol_Separator, ImGuiCol_Border, ImGuiCol_ScrollbarGrab});
    paint({0.23F, 0.28F, 0.33F, 1},
          {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint({0.16F, 0.36F, 0.44F, 1},
          {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive});
    paint({0.20F, 0.48F, 0.58F, 1}, {ImGuiCol_PlotHistogram});
    paint(ACCENT, {ImGuiCol_CheckMark});
}

/* On X11 a dense screen has more units to the window; on Wayland, more pixels to the unit. */
void fit_screen(GLFWwindow *handle)
{
    float content = 1;
    int units = 1;
    int pixels = 1;
    glfwGetWindowContentScale(handle, &content, nullptr);
    glfwGetWindowSize(handle, &units, nullptr);
    glfwGetFramebufferSize(handle, &pixels, nullptr);
    float density = units > 0 && pixels > 0 ? std::round(4.0F * float(pixels) / float(units)) / 4 : 1;
    float scale = std::max(content / density, 1.0F);
    if (scale == state.scale && density == state.density) {
        return;
    }
    state.scale = scale;
    state.density = density;
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {10, 9};
    style.FramePadding = {6, 3};
    style.ItemSpacing = {5, 4};
    style.WindowRounding = 6;
    style.FrameRounding = style.PopupRounding = 3;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    set_colours(style.Colors);

    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui::GetIO().Fonts->Clear();
    ImGui::GetIO().FontGlobalScale = 1 / density;
    add_font("DejaVuSans.ttf", FONT_PIXELS * scale * density);
    state.fixed_font = add_font("DejaVuSansMono.ttf", FONT_PIXELS * scale * density);
}

/* ---- Small parts ---- */

void tip(const char *text)
{
    if (text && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(em(TIP_WIDTH));
        ImGui::TextUnformatted(text);
        ImGui::EndTooltip();
    }
}

void right_aligned(const char *text)
{
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::CalcTextSize(text).x);
    ImGui::TextDisabled("%s", text);
}

/* One of `count` buttons that share a line. */
bool segment(const char *label, int index, int count, bool is_on = false, bool enabled = true)
{
    float gap = ImGui::GetStyle().ItemSpacing.x;
    float line = ImGui::GetWindowContentRegionMax().x - ImGui::GetWindowContentRegionMin().x;
    if (index > 0) {
        ImGui::SameLine();
    }
    ImGui::BeginDisabled(!enabled);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(is_on ? ImGuiCol_Header : ImGuiCol_Button));
    bool pressed = ImGui::Button(label, {(line + gap) / float(count) - gap, 0});
    ImGui::PopStyleColor();
    ImGui::EndDisabled();
    return pressed;
}

void label(const char *text, bool is_edited, const char *help)
{
    ImGui::AlignTextToFramePadding();
    ImGui::TextColored(is_edited ? EDITED : ImGui::GetStyleColorVec4(ImGuiCol_Text), "%s", text);
    tip(help);
    float end = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + em(0.4F);
    ImGui::SameLine(std::max(em(LABEL_WIDTH), end));
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void divide()
{
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
}

/* ---- Parameters ---- */

bool edit_numbers(form_row *row)
{
    const char *unit = row->count == 1 && row->param->unit ? row->param->unit : "";
    char format[64];
    std::snprintf(format, sizeof format, "%%.%df%s%s", row->decimals, *unit ? " " : "",
                  std::strchr(unit, '%') ? "" : unit);
    ImGui::PushStyleColor(ImGuiCol_Text,
                          ImGui::GetStyleColorVec4(row->is_unset ? ImGuiCol_TextDisabled : ImGuiCol_Text));
    bool changed =
        ImGui::DragScalarN("", ImGuiDataType_Double, row->numbers, row->count, float(row->step / state.scale),
                           &row->low, &row->high, row->is_unset ? "not set##%f" : format);
    ImGui::PopStyleColor();
    /* What is typed counts when it is complete, and not at every digit. */
    changed = changed || row->is_typed;
    row->is_typed = changed && ImGui::GetIO().WantTextInput && ImGui::IsItemActive();
    return changed && !row->is_typed;
}

bool edit_choice(form_row *row)
{
    const char *const *choices = row->param->choices;
    int chosen = int(row->numbers[0]);
    int count = 0;
    while (choices[count]) {
        count++;
    }
    bool changed = ImGui::Combo("", &chosen, choices, count);
    row->numbers[0] = chosen;
    return changed;
}

bool edit_colour(form_row *row)
{
    float colour[] = {float(row->numbers[0]), float(row->numbers[1]), float(row->numbers[2])};
    bool changed = ImGui::ColorEdit3("", colour, ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoLabel);
    std::copy(colour, colour + 3, row->numbers);
    return changed;
}

bool edit_wire(const form *source, form_row *row)
{
    if (!ImGui::BeginCombo("", row->text)) {
        return false;
    }
    const char *chosen = !row->param->required && ImGui::Selectable("(none)") ? "" : nullptr;
    for (int32_t node = 0; node < tarn_graph_node_count(source->graph); node++) {
        const tarn_node_info *info = tarn_graph_node(source->graph, node);
        for (int32_t port = 0; port < info->output_count; port++) {
            const char *name = info->outputs[port]->name;
            if (form_accepts(source, row, {node, port}) &&
                ImGui::Selectable(name, !std::strcmp(name, row->text))) {
                chosen = name;
            }
        }
    }
    ImGui::EndCombo();
    return chosen && std::snprintf(row->text, sizeof row->text, "%s", chosen) >= 0;
}

bool edit_value(const form *source, form_row *row)
{
    bool is_on = row->numbers[0] != 0;
    switch (row->kind) {
    case ROW_NUMBERS:
        return edit_numbers(row);
    case ROW_SWITCH:
        row->numbers[0] = ImGui::Checkbox("", &is_on) ? double(is_on) : row->numbers[0];
        return ImGui::IsItemEdited();
    case ROW_CHOICE:
        return edit_choice(row);
    case ROW_COLOUR:
        return edit_colour(row);
    case ROW_WIRE:
        return edit_wire(source, row);
    case ROW_TEXT:
        ImGui::InputText("", row->text, sizeof row->text);
        return ImGui::IsItemDeactivatedAfterEdit();
    default:
        ImGui::TextDisabled("%s", row->text);
        return false;
    }
}

void show_row(viewer *model, form_row *row)
{
    ImGui::BeginGroup();
    label(row->label, row->is_edited, row->param->help);
    if (edit_value(&model->form, row)) {
        row->is_unset = false;
        form_commit(&model->form, row, &model->project, state.in_gesture);
        state.in_gesture = true;
    }
    if (ImGui::IsItemHovered()) {
        model->hovered = row->key;
    }
    ImGui::EndGroup();
    if (row->kind != ROW_FIXED && !row->param->required && ImGui::BeginPopupContextItem("menu")) {
        if (ImGui::MenuItem("Back to the default")) {
            form_reset(&model->form, row, &model->project);
        }
        ImGui::EndPopup();
    }
}

void show_form(viewer *model)
{
    const form &shown = model->form;
    if (!shown.info) {
        return;
    }
    ImGui::TextColored(ACCENT, "%s", shown.info->name);
    right_aligned(shown.info->type_name);
    tip(shown.info->type->help);
    int open_depth = 0;
    for (size_t i = 0; i < shown.count; i++) {
        form_row *row = &shown.rows[i];
        ImGui::PushID(row->key);
        if (row->depth <= open_depth && row->kind == ROW_HEADING) {
            bool is_open =
                ImGui::TreeNodeEx("", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth,
                                  "%s", row->label);
            model->hovered = ImGui::IsItemHovered() ? row->key : model->hovered;
            open_depth = row->depth + int(is_open);
        } else if (row->depth <= open_depth) {
            show_row(model, row);
        }
        ImGui::PopID();
    }
}

/* ---- Nodes ---- */

void show_output_toggle(viewer *model, const char *name)
{
    const char *output = model->project.preview.output;
    bool is_shown =
        std::strcspn(output, ".") == std::strlen(name) && !std::strncmp(output, name, std::strlen(name));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    if (ImGui::RadioButton("##preview", is_shown)) {
        project_preview(&model->project, is_shown ? "" : name, 0);
        form_pick(&model->form, name);
    }
    ImGui::PopStyleVar();
    tip(is_shown ? "Show the config's view again" : "Preview this node");
}

void show_node(viewer *model, int32_t node)
{
    const tarn_node_info *info = tarn_graph_node(model->project.graph, node);
    bool is_node = is_own_node(info);
    ImGui::PushID(node);
    if (is_node) {
        show_output_toggle(model, info->name);
    } else {
        ImGui::Dummy({ImGui::GetFontSize(), ImGui::GetFontSize()});
    }
    ImGui::SameLine();
    bool is_picked = std::strcmp(model->form.node, info->name) == 0;
    if (ImGui::Selectable(info->name, is_picked)) {
        form_pick(&model->form, info->name);
    }
    if (is_picked && state.scrolled_to != node + 1) {
        state.scrolled_to = node + 1;
        if (!ImGui::IsItemHovered()) {
            ImGui::SetScrollHereY();
        }
    }
    ImGui::SameLine(std::max(em(LABEL_WIDTH + 1), em(2) + ImGui::CalcTextSize(info->name).x));
    ImGui::TextDisabled("%s", info->type_name);
    double seconds = ImGui::IsItemVisible() ? project_node_seconds(&model->project, node) : 0;
    if (is_node && seconds >= 0.001) {
        char cost[32];
        std::snprintf(cost, sizeof cost, seconds < 1 ? "%.0f ms" : "%.1f s",
                      seconds < 1 ? seconds * 1000 : seconds);
        right_aligned(cost);
    }
    ImGui::PopID();
}

void show_nodes(viewer *model)
{
    const tarn_graph *graph = model->project.graph;
    auto is_listed = [graph](int32_t node) { return !std::strchr(tarn_graph_node(graph, node)->name, ':'); };
    float height = 0;
    for (int32_t node = 0; node < tarn_graph_node_count(graph); node++) {
        height += is_listed(node) ? ImGui::GetTextLineHeightWithSpacing() : 0;
    }
    ImGui::BeginChild("nodes", {0, std::min(height, LIST_SHARE * ImGui::GetIO().DisplaySize.y)}, false,
                      FIXED);
    for (int32_t node = 0; node < tarn_graph_node_count(graph); node++) {
        if (is_listed(node)) {
            show_node(model, node);
        }
    }
    ImGui::EndChild();
}

void show_preview(viewer *model)
{
    const tarn_link *link = viewer_previewed(model);
    tarn_output output;
    if (!link || tarn_graph_find(model->project.graph, link->name, &output, nullptr) != TARN_OK) {
        return;
    }
    const tarn_node_info *info = tarn_graph_node(model->project.graph, output.node);
    label("preview", false, "Which of the node's outputs is shown");
    if (ImGui::BeginCombo("##output", link->name)) {
        for (int32_t port = 0; port < info->output_count; port++) {
            if (!is_internal(info, port) &&
                ImGui::Selectable(info->outputs[port]->name, port == output.port)) {
                project_preview(&model->project, info->outputs[port]->name, 0);
            }
        }
        ImGui::EndCombo();
    }
    const char *const *looks = preview_looks(link->meaning);
    int count = 0;
    while (looks[count]) {
        count++;
    }
    int look = std::min(model->project.preview.look, count - 1);
    if (count > 0) {
        label(link->meaning == TARN_PLANT ? "level of detail" : "shown as", false, nullptr);
        if (ImGui::Combo("##look", &look, looks, count)) {
            project_preview(&model->project, link->name, look);
        }
    }
    divide();
}

/* ---- The panel ---- */

void show_actions(viewer *model)
{
    const document &config = model->project.document;
    bool is_saved = project_is_saved(&model->project);
    ImGui::TextColored(is_saved ? ACCENT : EDITED, "%s%s", basename(config.path), is_saved ? "" : " *");
    char seed[32];
    std::snprintf(seed, sizeof seed, "seed %llu", (unsigned long long)tarn_graph_seed(model->project.graph));
    right_aligned(seed);
    ImGui::Spacing();
    rig_mode mode = cameras_rig(&model->cameras)->mode;
    const struct {
        const char *label;
        command given;
        bool is_on, enabled;
    } buttons[] = {
        {"Undo", COMMAND_UNDO, false, config.applied > 0},
        {"Redo", COMMAND_REDO, false, config.applied < config.count},
        {"Save", COMMAND_SAVE, false, !is_saved},
        {model->exporting ? "Cancel" : "Export", COMMAND_EXPORT, model->exporting != nullptr, true},
        {"Orbit", COMMAND_ORBIT, mode == RIG_ORBIT, mode != RIG_MAP},
        {"Fly", COMMAND_FLY, mode == RIG_FLY, mode != RIG_MAP},
        {"Walk", COMMAND_WALK, mode == RIG_WALK, mode != RIG_MAP},
        {"Reseed", COMMAND_RESEED, false, true},
    };
    constexpr int TO_A_LINE = 4;
    for (int i = 0; i < IM_ARRAYSIZE(buttons); i++) {
        if (segment(buttons[i].label, i % TO_A_LINE, TO_A_LINE, buttons[i].is_on, buttons[i].enabled)) {
            viewer_run(model, buttons[i].given);
        }
    }
}

void figure(int column, const char *name, const char *format, double amount)
{
    if (column > 0) {
        ImGui::SameLine(em(PANEL_WIDTH / 2));
    }
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(em(column > 0 ? PANEL_WIDTH / 2 + 5.8F : 5.2F));
    ImGui::Text(format, amount);
}

void show_statistics(const viewer *model)
{
    const scene_stats &stats = model->stats;
    tarn_host_stats host = {};
    host.size = sizeof host;
    tarn_host_read_stats(model->host, &host);
    figure(0, "CPU", "%.1f ms", stats.cpu_ms);
    figure(1, "draw calls", "%.0f", double(stats.draw_calls));
    figure(0, "GPU", "%.1f ms", stats.gpu_ms);
    figure(1, "triangles", "%.0f k", double(stats.triangles) / 1000);
    figure(0, "frames/s", "%.0f", model->frame_seconds > 0 ? 1 / model->frame_seconds : 0);
    figure(1, "plants", "%.0f", double(stats.instances_drawn));
    figure(0, "memory", "%.0f MiB", double(host.memory_used) / (1 << 20));
    figure(1, "queued jobs", "%.0f", double(host.requests));
}

void show_panel(viewer *model)
{
    constexpr int STATISTICS_LINES = 4;
    ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({em(MARGIN), em(MARGIN)});
    ImGui::SetNextWindowSize({em(PANEL_WIDTH), display.y - 2 * em(MARGIN)});
    ImGui::Begin("panel", nullptr, FIXED | ImGuiWindowFlags_NoBringToFrontOnFocus);
    show_actions(model);
    divide();
    show_nodes(model);
    divide();
    show_preview(model);
    float footer =
        STATISTICS_LINES * ImGui::GetTextLineHeightWithSpacing() + 3 * ImGui::GetStyle().ItemSpacing.y;
    ImGui::BeginChild("form", {0, std::max(ImGui::GetContentRegionAvail().y - footer, em(4))}, false, FIXED);
    show_form(model);
    ImGui::EndChild();
    divide();
    show_statistics(model);
    ImGui::End();
}

/* ---- Over the picture ---- */

/* `anchor` is a share of the room beside the panel. Returns the width that text may take. */
float begin_overlay(const viewer *model, const char *name, ImVec2 anchor)
{
    float left = em(MARGIN) + (model->shows_panel ? em(PANEL_WIDTH + MARGIN) : 0);
    ImVec2 display = ImGui::GetIO().DisplaySize;
    ImVec2 room = {display.x - left - em(MARGIN), display.y - 2 * em(MARGIN)};
    ImGui::SetNextWindowPos({left + room.x * anchor.x, em(MARGIN) + room.y * anchor.y}, 0, anchor);
    ImGui::Begin(name, nullptr, OVERLAY);
    return std::max(room.x - ImGui::GetStyle().WindowPadding.x, em(8));
}

/* A failure has a caret under a line of the config, so it takes the fixed font. */
void show_message(const viewer *model, const char *name, const char *text, bool is_failure, ImVec2 anchor)
{
    ImGui::PushStyleColor(ImGuiCol_WindowBg,
                          is_failure ? TROUBLE : ImGui::GetStyleColorVec4(ImGuiCol_WindowBg));
    ImGui::PushTextWrapPos(begin_overlay(model, name, anchor));
    ImGui::PushFont(is_failure ? state.fixed_font : nullptr);
    ImGui::TextUnformatted(text);
    ImGui::PopFont();
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleColor();
}

void show_keys(const viewer *model)
{
    size_t count = 0;
    while (viewer_key_help(count).keys) {
        count++;
    }
    begin_overlay(model, "keys", {0.5F, 0.5F});
    for (size_t line = 0, lines = (count + 1) / 2; line < lines; line++) {
        for (size_t i = line; i < count; i += lines) {
            float start = i == line ? em(0.7F) : em(20.5F);
            if (i > line) {
                ImGui::SameLine(start);
            }
            ImGui::TextColored(ACCENT, "%s", viewer_key_help(i).keys);
            ImGui::SameLine(start + em(i == line ? 5.2F : 3.6F));
            ImGui::TextUnformatted(viewer_key_help(i).help);
        }
    }
    ImGui::End();
}

void show_overlays(const viewer *model)
{
    const tarn_error *notice = messages_notice(&model->messages);
    notice = model->project.refusal.status != TARN_OK ? &model->project.refusal : notice;
    if (const char *problem = messages_problem(&model->messages)) {
        show_message(model, "problem", problem, true, {0.5F, 0});
    }
    if (notice) {
        show_message(model, "notice", notice->message, notice->status != TARN_OK, {0.5F, 1});
    }
    if (model->exporting) {
        begin_overlay(model, "export", {1, 1});
        ImGui::TextUnformatted("Exporting");
        ImGui::ProgressBar(float(exporting_share(model->exporting)), {em(12), 0});
        ImGui::End();
    }
    if (model->shows_keys) {
        show_keys(model);
    } else if (!model->has_picture) {
        show_message(model, "waiting", "Making the terrain...", false, {0.5F, 0.5F});
    }
}

/* Before 1.87, ImGui has no queue of events and misses a key that goes down and up within one frame. */
void latch_keys([[maybe_unused]] const window &source)
{
#if IMGUI_VERSION_NUM < 18700
    for (int key = GLFW_KEY_ESCAPE; key <= GLFW_KEY_KP_ENTER; key++) {
        ImGui::GetIO().KeysDown[key] = source.tapped[key] || glfwGetKey(source.handle, key) == GLFW_PRESS;
    }
#endif
}

} // namespace

bool panel_is_built(void)
{
    return true;
}

void panel_open(viewer *model)
{
    state = {};
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
    ImGui_ImplGlfw_InitForOpenGL(model->window.handle, true);
    ImGui_ImplOpenGL3_Init("#version 450 core");
    messages_notify(&model->messages, "Drag to look around. H lists the keys");
}

void panel_close(void)
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

panel_claim panel_update(viewer *model)
{
    fit_screen(model->window.handle);
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    latch_keys(model->window);
    ImGui::NewFrame();
    model->hovered = nullptr;
    if (model->shows_panel) {
        show_panel(model);
    }
    show_overlays(model);
    model->project.dragging = ImGui::IsAnyItemActive() && ImGui::GetIO().WantCaptureMouse;
    model->project.dragging = model->project.dragging || ImGui::GetIO().WantTextInput;
    state.in_gesture = state.in_gesture && model->project.dragging;
    ImGui::Render();
    return {ImGui::GetIO().WantTextInput, ImGui::GetIO().WantCaptureMouse};
}

void panel_draw(void)
{
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}
