#include "data/forms/registration_form.h"

#include <fmt/core.h>

#include "data/forms/pdf_drawing.h"

namespace inkmend {
namespace {

constexpr double kLeft = 30, kWidth = 552, kRule = 0.6, kFrame = 1.2, kTint = 0.9, kDark = 0.15;
constexpr double kRowHeight = 28, kCaptionHeight = 10, kClearance = 2.5;
constexpr Lettering kCaption{6.5}, kSmallPrint{6};

struct Cell {
  double width;
  std::string name, caption, holds;
  int cells = 0;  // of a comb
  bool scored = false;
};

struct Choice {
  std::string name, caption;
};

// Lays the form out from top to bottom, and numbers its boxes.
class Layout {
 public:
  PdfDrawing page{{612, 792}};
  double y = 60;  // under the title

  void heading(const std::string& title) {
    frame({kLeft, y, kWidth, 12}, 0.8);
    page.write({kLeft + 4, y + 8.8}, title, {.size = 7.5, .bold = true});
    y += 12;
  }

  void row(const std::vector<Cell>& cells) {
    double x = kLeft;
    for (const Cell& cell : cells) {
      const cv::Rect2d box(x, y, cell.width, kRowHeight);
      frame(box, cell.holds == "total" || cell.holds == "check_digit" ? kTint : 1);
      caption(box, cell.caption);
      add_field(cell, {x, y + kCaptionHeight, cell.width, kRowHeight - kCaptionHeight - 1.5});
      x += cell.width;
    }
    y += kRowHeight;
  }

  // In rows of four. With a `group`, only one is ticked.
  void choices(const std::string& question, const std::string& group, const std::vector<Choice>& options) {
    constexpr size_t kColumns = 4;
    constexpr double kPitch = 12;
    const size_t rows = (options.size() + kColumns - 1) / kColumns;
    const cv::Rect2d box(kLeft, y, kWidth, 12 + kPitch * static_cast<double>(rows));
    frame(box, 1);
    caption(box, question);
    for (size_t i = 0; i < options.size(); ++i) {
      const size_t line = i / kColumns, column = i % kColumns;
      const cv::Rect2d square(kLeft + 12 + 135 * static_cast<double>(column),
                              y + 11.5 + kPitch * static_cast<double>(line), 9, 9);
      page.outline(square, kRule);
      page.write({square.x + 13, square.y + 7}, options[i].caption, {7});
      page.add_field({{.name = options[i].name, .kind = FieldKind::kCheck, .label = options[i].caption, .group = group},
                      {square.x + 1, square.y + 1, 7, 7}});
    }
    y += box.height;
  }

  void small_print(cv::Point2d baseline, const std::vector<std::string>& lines) {
    for (const std::string& line : lines) {
      page.write(baseline, line, kSmallPrint);
      baseline.y += 7.2;
    }
  }

  void frame(const cv::Rect2d& box, double grey) {
    if (grey < 1) page.fill(box, grey);
    page.outline(box, kRule);
  }

 private:
  void caption(const cv::Rect2d& box, const std::string& text) {
    page.write({box.x + 3, box.y + 7.3}, fmt::format("{}. {}", ++number_, text), kCaption);
  }

  void add_field(const Cell& cell, cv::Rect2d box) {
    Field field{
        .name = cell.name, .label = cell.caption, .holds = cell.holds, .max_length = cell.cells, .scored = cell.scored};
    if (cell.holds == "amount" || cell.holds == "total") field.justification = Justification::kRight;
    if (cell.cells > 0) field.kind = FieldKind::kComb;
    box.x += kClearance;
    box.width -= 2 * kClearance;
    for (int i = 1; i < cell.cells; ++i) {
      const double x = box.x + box.width * i / cell.cells;
      page.line({x, y + kRowHeight - 5}, {x, y + kRowHeight}, kRule);
    }
    page.add_field({field, box});
  }

  int number_ = 0;
};

void draw_title(PdfDrawing& page) {
  page.fill({kLeft, 30, kWidth, 30}, kDark);
  page.write({kLeft + 8, 51.5}, "DTSA", {.size = 19, .bold = true, .grey = 1});
  page.write({kLeft + 82, 44}, "REGISTRO GENERAL DE CONTRIBUYENTES", {.size = 12, .bold = true, .grey = 1});
  page.write({kLeft + 82, 55}, "Dirección de Tributos de Sierra Albina · Inscripción y actualización de datos",
             {.size = 8, .grey = 1});
  page.write({kLeft + 488, 51}, "RG-17", {.size = 18, .bold = true, .grey = 1});
}

void draw_identity(Layout& form) {
  form.heading("I. IDENTIFICACIÓN");
  form.row({{176, "identificacion", "Número de identificación tributaria", "identifier", 10},
            {32, "dv", "DV", "check_digit", 1},
            {120, "numero_formulario", "Número de formulario", "number", 8},
            {124, "oficina", "Oficina receptora (ciudad)", "city"},
            {100, "fecha_solicitud", "Fecha de solicitud", "date"}});
  form.choices("Tipo de contribuyente (marque una sola casilla)", "tipo_contribuyente",
               {{"natural", "Persona natural"},
                {"juridica", "Persona jurídica"},
                {"sucesion", "Sucesión indivisa"},
                {"entidad", "Entidad sin fines de lucro"}});
  form.row({{176, "tipo_doc", "Tipo de documento", "document_type", 0, true},
            {132, "numero_documento", "Número de documento", "identifier"},
            {124, "lugar_expedicion", "Lugar de expedición", "city"},
            {56, "anio_expedicion", "Año", "year", 4},
            {32, "mes_expedicion", "Mes", "month", 2},
            {32, "dia_expedicion", "Día", "day", 2}});
  form.row({{138, "primer_apellido", "Primer apellido", "surname", 0, true},
            {138, "segundo_apellido", "Segundo apellido", "surname", 0, true},
            {138, "primer_nombre", "Primer nombre", "given_name", 0, true},
            {138, "segundo_nombre", "Segundo nombre", "given_name", 0, true}});
  form.row({{308, "razon_social", "Razón social", "company", 0, true},
            {244, "nombre_comercial", "Nombre comercial", "trade_name", 0, true}});
}

void draw_address(Layout& form) {
  form.heading("II. DOMICILIO FISCAL Y NOTIFICACIONES");
  form.row({{364, "direccion", "Dirección principal (vía, número, piso o local)", "address"},
            {188, "ciudad", "Ciudad o municipio", "city"}});
  form.row({{230, "provincia", "Provincia o departamento", "region"},
            {226, "pais", "País", "country"},
            {96, "codigo_postal", "Código postal", "postcode", 6}});
  form.row({{288, "correo", "Correo electrónico para notificaciones", "email"},
            {132, "telefono", "Teléfono principal", "phone"},
            {132, "telefono_alterno", "Teléfono alterno", "phone"}});
}

void draw_activity(Layout& form) {
  form.heading("III. ACTIVIDAD ECONÓMICA Y OBLIGACIONES");
  form.row({{84, "codigo_actividad", "Código de actividad", "number", 4},
            {268, "actividad", "Descripción de la actividad principal", "text"},
            {112, "inicio_actividad", "Fecha de inicio", "date"},
            {88, "ejercicio", "Ejercicio fiscal", "year", 4}});
  form.row({{84, "codigo_secundaria", "Código de actividad", "number", 4},
            {268, "actividad_secundaria", "Descripción de la actividad secundaria", "text"},
            {112, "inicio_secundaria", "Fecha de inicio", "date"},
            {88, "empleados", "N.º de empleados", "number", 4}});
  form.choices("Obligaciones a cargo (marque todas las que correspondan)", "",
               {{"renta", "Impuesto sobre la renta"},
                {"ventas", "Impuesto a las ventas"},
                {"retencion", "Agente de retención"},
                {"patrimonio", "Impuesto al patrimonio"},
                {"aduanas", "Importador o exportador"},
                {"factura", "Facturación electrónica"},
                {"libros", "Llevar libros contables"},
                {"informes", "Informes de terceros"}});
  form.heading("IV. INGRESOS DEL ÚLTIMO EJERCICIO (en moneda nacional)");
  form.row({{138, "ingresos_ventas", "Por venta de bienes", "amount"},
            {138, "ingresos_servicios", "Por prestación de servicios", "amount"},
            {138, "otros_ingresos", "Rentas de capital y otros", "amount"},
            {138, "total_ingresos", "Total de ingresos", "total"}});
  form.heading("V. REPRESENTANTE LEGAL O APODERADO");
  form.row({{248, "representante", "Nombres y apellidos", "full_name"},
            {164, "identificacion_representante", "Número de identificación tributaria", "identifier", 10},
            {36, "dv_representante", "DV", "check_digit", 1},
            {104, "fecha_poder", "Fecha de nombramiento", "date"}});
  form.row({{288, "direccion_representante", "Dirección", "address"},
            {132, "ciudad_representante", "Ciudad o municipio", "city"},
            {132, "telefono_representante", "Teléfono", "phone"}});
  form.choices("Calidad en que actúa (marque una sola casilla)", "calidad",
               {{"titular", "Titular"},
                {"legal", "Representante legal"},
                {"apoderado", "Apoderado"},
                {"albacea", "Albacea o liquidador"}});
}

void draw_declaration(Layout& form) {
  form.heading("VI. DECLARACIÓN Y FIRMA");
  const double y = form.y, height = 104, split = kLeft + 364;
  form.frame({kLeft, y, 364, height}, 1);
  form.small_print({kLeft + 4, y + 9}, {"Declaro que los datos consignados en este formulario son completos y "
                                        "verdaderos, y que conservo los documentos que los",
                                        "respaldan. Me obligo a comunicar cualquier cambio dentro de los treinta (30) "
                                        "días hábiles siguientes a la fecha en que ocurra,",
                                        "y acepto recibir notificaciones en el domicilio fiscal y en el correo "
                                        "electrónico indicados en la sección II."});
  form.page.line({kLeft + 40, y + height - 16}, {split - 40, y + height - 16}, kRule);
  form.page.write({kLeft + 112, y + height - 7}, "Firma del solicitante o de su representante", kCaption);
  form.frame({split, y, kWidth - 364, height}, 1);
  form.frame({split, y, kWidth - 364, 12}, kTint);
  form.page.write({split + 14, y + 8.4}, "Uso exclusivo de la oficina: sello y fecha de recibo",
                  {.size = 6.5, .bold = true});
  form.y += height;
}

void draw_instructions(Layout& form) {
  const double y = form.y + 11;
  form.page.write({kLeft, y}, "INSTRUCCIONES", {.size = 6.5, .bold = true});
  form.small_print(
      {kLeft, y + 9},
      {"Casillas 2 y 3. Escriba un dígito en cada espacio, sin puntos ni guiones. El dígito de verificación (DV)",
       "figura en su constancia de inscripción; si aún no la tiene, lo asignará la oficina receptora.",
       "Casillas 8 a 17. Copie los datos tal como aparecen en el documento de identidad, con sus tildes.",
       "Casillas 18 y 19. La razón social es la del acta de constitución; el nombre comercial, el del rótulo.",
       "Sección II. No se admiten apartados postales como domicilio fiscal."});
  form.small_print(
      {kLeft + 284, y + 9},
      {"Sección III. La actividad principal es la que produjo los mayores ingresos en el último ejercicio.",
       "Sección IV. Anote los importes brutos, antes de costos y deducciones. El total es la suma de las tres",
       "casillas anteriores. Quien inicia actividades puede dejar esta sección en blanco.",
       "Sección V. Adjunte copia del poder o del acta de nombramiento, con vigencia no mayor de un año.",
       "El trámite es gratuito. Conserve la copia sellada como constancia de su presentación."});
  form.page.line({kLeft, 759}, {kLeft + kWidth, 759}, kRule);
  form.small_print({kLeft, 767}, {"Formulario RG-17, versión 1 · Modelo ficticio, sin validez legal"});
  form.small_print({kLeft + 404, 767}, {"Original: oficina · Copia: contribuyente · Página 1 de 1"});
}

PdfDrawing draw() {
  Layout form;
  draw_title(form.page);
  form.frame({kLeft, form.y, kWidth, 20}, kTint);
  form.small_print({kLeft + 4, form.y + 8.5},
                   {"Lea las instrucciones al pie antes de comenzar. Llene el formulario a máquina o con letra de "
                    "imprenta, en tinta negra, sin tachaduras ni enmiendas, y no escriba fuera de las casillas.",
                    "Preséntelo en original y copia, junto con el documento de identidad de quien firma y un "
                    "comprobante de domicilio expedido en los últimos tres meses."});
  form.y += 20;
  form.choices("Motivo de la solicitud (marque una sola casilla)", "motivo",
               {{"inscripcion", "Inscripción"},
                {"actualizacion", "Actualización de datos"},
                {"suspension", "Suspensión temporal"},
                {"cancelacion", "Cancelación"}});
  draw_identity(form);
  draw_address(form);
  draw_activity(form);
  draw_declaration(form);
  form.page.outline({kLeft, 30, kWidth, form.y - 30}, kFrame);
  draw_instructions(form);
  return form.page;
}

}  // namespace

std::string registration_form_pdf() { return draw().pdf("Registro General de Contribuyentes, RG-17"); }

void describe_registration_fields(PlacedFields& fields) {
  const PdfDrawing drawn = draw();
  for (size_t i = 0; i < fields.size(); ++i) {
    const Field& intended = drawn.fields().at(i).field;
    fields[i].field.name = intended.name;  // radio buttons have only their group's
    fields[i].field.holds = intended.holds;
    fields[i].field.scored = intended.scored;
  }
}

}  // namespace inkmend
