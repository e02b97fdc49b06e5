#include "data/forms/registration_form.h"

#include "data/forms/form_layout.h"

namespace inkmend {
namespace {

using namespace layout;

constexpr double kFrame = 1.2, kDark = 0.15;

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
