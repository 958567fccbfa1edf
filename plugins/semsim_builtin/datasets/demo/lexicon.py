"""The demo's words and sentence templates, all model-written."""

import attrs

from semsim_builtin.datasets.demo.inflection import Noun


@attrs.frozen
class Trade:
    """People of one calling, with what they handle, how, and where."""

    man: Noun
    woman: Noun
    place: Noun
    things: list[Noun]
    verbs: list[str]
    qualities: list[str]

    @classmethod
    def parse(cls, row: str) -> "Trade":
        (man, woman, place), things, verbs, qualities = (part.split() for part in row.split("|"))
        return cls(
            Noun.parse(man), Noun.parse(woman), Noun.parse(place), list(map(Noun.parse, things)), verbs, qualities
        )


FIELDS = {
    "jídlo": [
        "kuchař kuchařka restaurace | polévka omáčka knedlík | vařit solit | horký slaný",
        "pekař pekařka pekárna | rohlík houska koláč | tvarovat sypat | čerstvý křupavý",
        "cukrář cukrářka cukrárna | dort zmrzlina oplatka | zdobit sladit | sladký čokoládový",
    ],
    "škola": [
        "učitel:učitel učitelka škola | písemka úloha diktát | známkovat zadávat | snadný obtížný",
        "student:pán studentka knihovna | učebnice poznámka slovník | studovat opisovat | tlustý odborný",
        "profesor:pán profesorka posluchárna | přednáška teorie důkaz | vykládat vysvětlovat | složitý přesný",
    ],
    "umění": [
        "malíř malířka galerie | portrét plátno freska | malovat vystavovat | barevný tmavý",
        "zpěvák:žák zpěvačka opera | písnička árie balada | zpívat nahrávat | veselý smutný",
        "spisovatel:učitel spisovatelka pracovna | román povídka pohádka | vydávat přepisovat | dlouhý napínavý",
    ],
    "venkov": [
        "zahradník:žák zahradnice zahrada | růže tulipán fialka | zalévat pěstovat | voňavý bílý",
        "farmář farmářka stodola | pšenice řepa kukuřice | vozit skladovat | zralý suchý",
        "sadař sadařka sad | hruška švestka meruňka | trhat sušit | šťavnatý kyselý",
    ],
    "doprava": [
        "řidič:muž řidička ulice | autobus kamion dodávka | řídit parkovat | rychlý těžký",
        "pilot:pán pilotka hangár | letadlo vrtulník stíhačka | pilotovat tankovat | lehký vojenský",
        "mechanik:žák mechanička dílna | motor brzda převodovka | opravovat montovat | rozbitý rezavý",
    ],
    "zdraví": [
        "lékař lékařka nemocnice | chřipka angína horečka | léčit sledovat | nebezpečný vleklý",
        "lékárník:žák lékárnice lékárna | tableta sirup vitamín | prodávat dávkovat | hořký účinný",
        "zubař zubařka ordinace | zub plomba korunka | vrtat čistit | bolavý zkažený",
    ],
    "stát": [
        "senátor:pán senátorka senát | novela vyhláška reforma | schvalovat navrhovat | daňový sporný",
        "advokát:pán advokátka poradna | žaloba smlouva námitka | podávat sepisovat | platný písemný",
        "novinář novinářka redakce | zpráva rozhovor fejeton | zveřejňovat upravovat | krátký zajímavý",
    ],
}
TRADES = {Noun.parse(field): list(map(Trade.parse, rows)) for field, rows in FIELDS.items()}

CHARACTERS = "mladý starý dobrý slavný zkušený pilný unavený chytrý tichý hodný nový známý".split()  # noqa: SIM905
ADVERBS = "často pečlivě pomalu znovu obvykle ráno večer opět zase dlouho".split()  # noqa: SIM905

# Each country, its capital, and its adjective.
COUNTRIES = [
    (Noun.parse(country), Noun.parse(capital), adjective)
    for country, capital, adjective in map(
        str.split,
        [
            "Česko Praha český",
            "Polsko Varšava polský",
            "Lotyšsko Riga lotyšský",
            "Španělsko Madrid španělský",
            "Portugalsko Lisabon portugalský",
            "Irsko Dublin irský",
            "Belgie Brusel belgický",
            "Bulharsko Sofie bulharský",
            "Kanada Ottawa kanadský",
            "Norsko Oslo norský",
        ],
    )
]

# A slot is {role.case}. Capitals ask for an adjective too, and a verb's case is its tense.
TRADE_TEMPLATES = [
    "{PERSON.nom} {adverb} {verb.now} {THING.acc}.",
    "{PERSON.noms} {verb.nows} {THING.accs} v {place.loc}.",
    "Včera {title} {person.nom} {verb.then} v {place.loc} {THING.acc}.",
    "Loni {PERSON.noms} {adverb} {verb.thens} {THING.accs}.",
    "{person.nom} musí {verb.to} {thing.acc} a {other.acc}.",
    "Všude se mluví o {person.loc} a o {THING.loc}.",
    "Do {place.gen} jdeme s {PERSON.ins}, protože umí {verb.to} {thing.accs}.",
    "Bez {THING.gen} se {person.nom} v {place.loc} neobejde.",
    "Děkujeme {PERSON.dat}, že {verb.then} {thing.accs}.",
    "Díky {THING.dats} mají {person.noms} v {place.loc} dost práce.",
    "Znáte {PERSON.acc} z {place.gen}? Prý {verb.now} {thing.accs} i {other.accs}.",
    "S {THING.inss} pomáháme {person.dats}, ale s {other.ins} ne.",
    "O {THING.locs} se radíme s {person.inss} před {place.ins}.",
    "Pro {PERSON.accs} jsou {thing.noms} a {other.noms} celý život.",
    "{THING.nom} je podle {person.gen} téma pro celou rubriku „{field.nom}“.",
    "{place.nom} je místo, kde {title} {person.nom} {verb.now} {thing.acc}.",
]
COUNTRY_TEMPLATES = [
    "{capital.nom} je hlavní město {country.gen}.",
    "{country.nom} má metropoli, která se jmenuje {capital.nom}.",
    "{NATIVE.nom} bydlí v {capital.loc} a cestuje po {country.loc}.",
    "{NATIVE.noms} letí z {capital.gen}, protože {country.nom} zavírá hranice.",
    "Město {capital.nom} vítá {NATIVE.accs}.",
    "Země jako {country.nom} potřebuje {NATIVE.acc}.",
]
