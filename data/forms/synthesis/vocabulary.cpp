#include "data/forms/synthesis/vocabulary.h"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace inkmend {
namespace {

struct Term {
  Holds holds;
  const char* clues;  // in English, Spanish and French
};

// The first with a clue wins, so "email address" comes before "address" and "business name" before "name".
constexpr Term kTerms[] = {
    {Holds::kEmail, "email,e mail,correo,courriel"},
    {Holds::kPhone, "phone,telephone,tel,fax,mobile,telefono,celular,movil"},
    {Holds::kCheckDigit, "check digit,dv,digito de verificacion,digito verificador,cle de controle"},
    {Holds::kDocumentType, "document type,tipo doc,tipo de documento,tipo documento,type de document"},
    {Holds::kTradeName, "trade name,dba,nombre comercial,nom commercial,enseigne"},
    {Holds::kIdentifier,
     "ssn,ein,tin,itin,sin,nit,nif,dni,rut,rfc,nas,siret,id,identifier,identification,identifying,social security,"
     "social insurance,passport,identificacion,cedula,seguro social,numero de documento,identifiant,assurance sociale"},
    {Holds::kPostcode, "postcode,zip,postal,zipcode"},
    {Holds::kAddress, "address,street,direccion,domicilio,calle,adresse,rue"},
    {Holds::kCity, "city,town,ciudad,municipio,localidad,ville,commune"},
    {Holds::kRegion, "state,province,county,region,departamento,provincia,estado,departement"},
    {Holds::kCountry, "country,nationality,pais,nacionalidad,pays"},
    {Holds::kDate, "date,dob,birthday,fecha"},
    {Holds::kCompany,
     "company,business name,employer,firm,organization,organisation,razon social,empresa,empleador,raison sociale,"
     "societe,entreprise,employeur"},
    {Holds::kFullName, "full name,nombre completo,nombres y apellidos,nombre y apellidos,nom et prenom"},
    {Holds::kSurname, "surname,last name,lastname,family name,apellido,apellidos,nom de famille"},
    {Holds::kGivenName,
     "first name,firstname,given name,middle name,forename,primer nombre,segundo nombre,nombres,prenom"},
    {Holds::kFullName, "name,signature,nombre,firma,nom"},
    {Holds::kTotal, "total,subtotal,sum,suma"},
    {Holds::kAmount,
     "amount,income,wages,tax,price,cost,balance,importe,monto,valor,ingresos,impuesto,saldo,montant,revenu,impot"},
    {Holds::kYear, "year,yyyy,ano,aaaa,annee"},
    {Holds::kMonth, "month,mm,mes,mois"},
    {Holds::kDay, "day,dd,dia,jour"},
    {Holds::kNumber, "number,num,code,quantity,numero,codigo,cantidad,quantite"},
    {Holds::kText, "description,notes,comments,remarks,occupation,descripcion,observaciones,ocupacion,remarques"},
};

// "lastName_2" gives " last name ".
std::string spaced_words(const std::string& text) {
  std::string split;
  for (const char letter : text) {
    if (g_ascii_isupper(letter) && !split.empty() && g_ascii_islower(split.back())) split += ' ';
    split += letter;
  }
  std::string words = " ";
  for (const char letter : plain_letters(split) + ' ') {
    if (g_ascii_isalpha(letter) || words.back() != ' ') words += g_ascii_isalpha(letter) ? letter : ' ';
  }
  return words;
}

std::optional<Holds> by_clue(const std::string& text) {
  const std::string words = spaced_words(text);
  for (const Term& term : kTerms) {
    std::istringstream clues(term.clues);
    for (std::string clue; std::getline(clues, clue, ',');) {
      if (words.find(' ' + clue + ' ') != words.npos) return term.holds;
    }
  }
  return {};
}

Holds named(const Field& field) {
  const auto* word = std::find(kKindsOfValue.begin(), kKindsOfValue.end(), field.holds);
  if (word != kKindsOfValue.end()) return static_cast<Holds>(word - kKindsOfValue.begin());
  throw std::runtime_error(fmt::format("the field {} holds \"{}\", which must be one of: {}", field.name, field.holds,
                                       fmt::join(kKindsOfValue, ", ")));
}

}  // namespace

std::string plain_letters(const std::string& text) {
  g_autofree char* valid = g_utf8_make_valid(text.c_str(), -1);
  g_autofree char* ascii = g_str_to_ascii(valid, "C");
  g_autofree char* lower = g_ascii_strdown(ascii, -1);
  return lower;
}

Holds what_it_holds(const Field& field) {
  if (!field.holds.empty()) return named(field);
  // The earlier parts of a dotted name are those of the sections around the field.
  if (const std::optional<Holds> holds = by_clue(field.name.substr(field.name.rfind('.') + 1))) return *holds;
  // A label may be sentences that mention anything, so its first clause counts most, and the justification more.
  std::optional<Holds> labelled = by_clue(field.label.substr(0, field.label.find_first_of(",.;(")));
  if (!labelled) labelled = by_clue(field.label);
  if (field.justification == Justification::kRight) return labelled == Holds::kTotal ? Holds::kTotal : Holds::kAmount;
  if (labelled) return *labelled;
  if (field.multiline) return Holds::kText;
  if (field.kind == FieldKind::kComb) return field.max_length >= 8 ? Holds::kIdentifier : Holds::kNumber;
  return Holds::kAnything;
}

}  // namespace inkmend
