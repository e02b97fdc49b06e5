#include "data/forms/pdf_emptying.h"

#include <map>

namespace inkmend {
namespace {

using Object = QPDFObjectHandle;

constexpr int kDeepestField = 64;  // parents may form a loop

// Leaves an appearance its border and ground.
struct WithoutValue final : Object::TokenFilter {
  bool in_text = false;

  void handleToken(const QPDFTokenizer::Token& token) override {
    if (token.isWord("BT")) in_text = true;
    if (token.isWord("Do")) {
      write("MP");  // takes the picture's name, and draws nothing
    } else if (!in_text) {
      writeToken(token);
    }
    if (token.isWord("ET")) in_text = false;
  }
};

}  // namespace

void erase_value(QPDFFormFieldObjectHelper& widget) {
  Object object = widget.getObjectHandle();
  Object appearance = object.getKey("/AP").getKeyIfDict("/N");
  const bool is_box = widget.getFieldType() == "/Btn";
  if (is_box) object.replaceKey("/AS", Object::newName("/Off"));
  if (appearance.isStream() && !is_box && !widget.isChoice()) {
    std::string drawing;
    Pl_String sink("appearance", nullptr, drawing);
    WithoutValue filter;
    appearance.filterAsContents(&filter, &sink);
    appearance.replaceStreamData(drawing, Object::newNull(), Object::newNull());
  } else if (!is_box || appearance.isStream()) {
    object.removeKey("/AP");  // Poppler then draws the border
  }
  // The standard's default, which Poppler does not assume when it draws a widget anew.
  if (!object.hasKey("/BS") && !object.hasKey("/Border")) object.replaceKey("/BS", Object::parse("<< /W 1 >>"));
  for (int depth = 0; depth < kDeepestField && object.isDictionary(); ++depth, object = object.getKey("/Parent")) {
    for (const char* key : {"/V", "/DV", "/RV", "/I", "/Opt"}) object.removeKey(key);
  }
}

void keep_printed_widgets(QPDFPageObjectHelper& page) {
  Object printed = Object::newArray();
  for (auto& annotation : page.getAnnotations("/Widget")) {
    Object widget = annotation.getObjectHandle();
    const int flags = integer_or_zero(widget.getKey("/F"));
    if (!(flags & an_print)) continue;
    widget.replaceKey("/F", Object::newInteger(flags & ~an_no_view));
    printed.appendItem(widget);
  }
  page.getObjectHandle().replaceKey("/Annots", printed);
}

void show_printed_layers(QPDF& pdf) {
  Object properties = pdf.getRoot().getKey("/OCProperties");
  Object shown = properties.getKeyIfDict("/D"), layers = properties.getKeyIfDict("/OCGs");
  if (!shown.isDictionary() || !layers.isArray()) return;
  std::map<QPDFObjGen, std::string> states;
  for (const char* state : {"/ON", "/OFF"}) {
    for (Object& layer : shown.getKey(state).getArrayAsVector()) states[layer.getObjGen()] = state;
    shown.replaceKey(state, Object::newArray());
  }
  for (Object& layer : layers.getArrayAsVector()) {
    Object on_paper = layer.getKeyIfDict("/Usage").getKeyIfDict("/Print").getKeyIfDict("/PrintState");
    const std::string state = on_paper.isName() ? on_paper.getName() : states[layer.getObjGen()];
    if (state == "/ON" || state == "/OFF") shown.getKey(state).appendItem(layer);
  }
}

}  // namespace inkmend
