// What invented values are put together from.
#pragma once

namespace inkmend::words {

// clang-format off
inline constexpr const char* kGivenNames[2][24] = {
    {"María", "Lucía", "Sofía", "Inés", "Ángela", "Mónica", "Verónica", "Rocío", "Belén", "Begoña", "Camila",
     "Valentina", "Daniela", "Ximena", "Isabel", "Paula", "Juliana", "Beatriz", "Yolanda", "Fernanda", "Gloria",
     "Karen", "Noemí", "Zulema"},
    {"José", "Andrés", "Sebastián", "Nicolás", "Martín", "Álvaro", "Óscar", "Raúl", "Jesús", "Iván", "Joaquín",
     "Germán", "Héctor", "Íñigo", "Carlos", "Felipe", "Santiago", "Diego", "Javier", "Mauricio", "Wilson", "Gustavo",
     "Enrique", "Félix"}};

inline constexpr const char* kSurnames[] = {
    "García", "Rodríguez", "Martínez", "López", "González", "Hernández", "Pérez", "Sánchez", "Ramírez", "Díaz",
    "Gómez", "Muñoz", "Álvarez", "Jiménez", "Gutiérrez", "Vásquez", "Suárez", "Peña", "Castaño", "Londoño", "Ibáñez",
    "Ordóñez", "Núñez", "Cárdenas", "Beltrán", "Rincón", "León", "Marín", "Mejía", "Ríos", "Agüero", "Argüello",
    "Ávila", "Cortés", "Guzmán", "Pabón", "Torres", "Vargas", "Rojas", "Moreno", "Ortiz", "Ruiz", "Herrera", "Medina",
    "Aguilar", "Salazar", "Quintero", "Ospina", "Zapata", "Valencia", "Restrepo", "Figueroa", "Bautista", "Uribe",
    "Echeverri", "Villamizar", "Fuentes", "Chaparro", "Yepes", "Navarro", "Escobar", "Pacheco", "Duque", "Trujillo"};

inline constexpr const char* kTrades[] = {
    "Comercializadora", "Distribuciones", "Inversiones", "Constructora", "Transportes", "Ferretería", "Panadería",
    "Droguería", "Papelería", "Ingeniería", "Logística", "Asesorías", "Textiles", "Lácteos", "Químicos", "Diseños",
    "Maderas", "Exportaciones", "Café", "Óptica", "Taller", "Agrícola", "Eléctricos", "Joyería"};

inline constexpr const char* kBrands[] = {
    "El Cóndor", "La Montaña", "Río Claro", "del Pacífico", "Los Andes", "La Cabaña", "El Jardín", "San Andrés",
    "Horizonte", "La Estación", "El Águila", "Tres Quebradas", "Buenavista", "El Trébol", "Doña Inés", "Amazonía",
    "La Unión", "Vía Láctea", "El Faro", "Monteverde", "Kilómetro 7", "Siglo XXI", "La Cigüeña", "Nuevo Día"};

inline constexpr const char* kLegalForms[] = {"S.A.S.", "S.A.", "Ltda.", "y Cía.", "e Hijos", "SAS"};

inline constexpr const char* kDocumentTypes[][2] = {
    {"Cédula de ciudadanía", "CC"}, {"Cédula de extranjería", "CE"}, {"Tarjeta de identidad", "TI"},
    {"Pasaporte", "PA"}, {"Registro civil", "RC"}};

struct Town {
  const char *name, *region, *postcode_start;
};

inline constexpr const char* kCountry = "Colombia";
inline constexpr Town kTowns[] = {
    {"Medellín", "Antioquia", "05"}, {"Itagüí", "Antioquia", "05"}, {"Barranquilla", "Atlántico", "08"},
    {"Cartagena", "Bolívar", "13"}, {"Tunja", "Boyacá", "15"}, {"Manizales", "Caldas", "17"},
    {"Popayán", "Cauca", "19"}, {"Montería", "Córdoba", "23"}, {"Zipaquirá", "Cundinamarca", "25"},
    {"Quibdó", "Chocó", "27"}, {"Neiva", "Huila", "41"}, {"Pasto", "Nariño", "52"}, {"Armenia", "Quindío", "63"},
    {"Bucaramanga", "Santander", "68"}, {"Ibagué", "Tolima", "73"}, {"Tuluá", "Valle del Cauca", "76"}};

inline constexpr const char* kStreets[] = {"Calle", "Carrera", "Avenida", "Diagonal", "Transversal", "Cra.", "Av."};

inline constexpr const char* kProse[] = {
    "actividad", "según", "declaración", "año", "pago", "recibido", "pendiente", "revisión", "número", "anexo", "por",
    "de", "con", "sin", "y", "el", "la", "cambio", "dirección", "copia", "verificado", "período", "anterior", "saldo",
    "comercio", "servicios", "oficina", "trámite", "aquí", "favor", "corregir", "firma", "urgente", "página", "ver",
    "checked", "same", "yes", "no", "low", "high", "water", "yellow", "brown", "week", "box", "see", "back", "OK",
    "N/A", "reçu", "payé", "voir", "joint"};

inline constexpr const char* kStamps[] = {
    "RECIBIDO", "PAGADO", "APROBADO", "COPIA", "RADICADO", "ANULADO", "RECEIVED", "PAID", "FILED", "ARCHIVO", "REÇU"};
// clang-format on

}  // namespace inkmend::words
