"""The word lists of the check: English in depth, and the commonest words of a few others."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(table: str) -> dict[str, str]:
    """From `name other other; name other`, each spelling with the name that it goes by."""
    groups = [group.split() for group in table.split(";")]
    return {spelling: group[0] for group in groups for spelling in group}


FUNCTION_WORDS = _words(
    """a about according actually also am an and another any anyone anything are as at be been
    being both but by can could currently did do does each either for from get gets got had has
    have he her here him his how however i if in indeed into is it its just list listed lists many
    may me mention mentioned mentions might much must my of on one or our page pages per please
    said say says shall she should so some stated states such text than that the their them then
    there therefore these they this those thus to up us very was we were what when where whereas
    whether which while who whom whose why will with would yes you your
    das dem den der des die du el en es est et ist la las le les los sind sont un und une"""
)

SENTENCE_OPENERS = _words(
    """above access across add after afterwards again against all almost along already although
    always among answer anybody anywhere apart apply around ask assume avoid away back based because
    before begin behind below besides between beyond book bring build buyers buy call cancel change
    charges check children choose click clients close come compare configure consider contact copy
    correct cost costs create customers data define delete delivery depend despite details disable
    download due during earlier early edit else email enable enough ensure enter entry even ever
    every everybody everyone everything except expect false fees few fill find first follow free
    further furthermore give given go good guests half hence hold import include inside install
    instead items keep last later learn least leave less let like likewise load log look make maybe
    meanwhile members more moreover most near need new next note nothing now often once only open
    options order orders other others otherwise out outside over overall pass pay people perhaps
    phone pick place plan plus press price prices put quite rather read refer remember remove
    replace return right run same save second see select send set several sign since someone
    something sometimes soon specify staff start still stop students submit support sure take tap
    tell things third though through throughout tickets time today together too total true try turn
    type under unless unlike until update upon use users via visit visitors wait well whatever
    whenever wherever whichever whoever within work write yet
    au aus bei ce cette dans ein eine elle il im ja mit oui pour sie si sí vous wir"""
)

NEGATORS = _words(
    """cannot neither never no nobody non none nor not nothing nowhere without
    nicht kein keine keinen keinem keiner keines nein nie niemals ohne
    ne pas jamais aucun aucune sans nunca ningún ninguna sin não nem sem mai senza niet geen
    nooit zonder nie не нет без değil ない ません なく 不 没 無 无 未 않 없"""
)
"""Any word in `n't` is one too."""

QUIET_NEGATORS = _words(
    """absent avoid banned barred closed denied disabled disallowed except excluded excludes
    excluding exempt fail fails false final forbidden free ignored impossible independent instead
    lack lacks least maximum minimum missing most omitted optional outside prevent prevents
    prohibited rather refused rejected stop stops unable unavailable unless unlimited waived
    whether"""
)
"""Words that a faithful paraphrase may use for a negation, or replace by one."""

OPPOSITES = [
    pair.split("/")
    for pair in """before/after more/less more/fewer most/least maximum/minimum max/min above/below
    over/under earlier/later first/last higher/lower highest/lowest larger/smaller longer/shorter
    faster/slower increase/decrease rose/fell include/exclude enable/disable true/false open/closed
    allowed/prohibited allowed/forbidden permitted/prohibited required/optional accept/reject
    always/never north/south east/west""".split()  # noqa: SIM905
]

YES_CELLS = _words("yes y ✓ ✔ ✅ ☑ included available supported true")
NO_CELLS = _words("no n ✗ ✘ ✕ ❌ × x - – — n/a none unavailable unsupported excluded false") | {
    f"not {word}" for word in YES_CELLS
}
FORMERLY = _words(
    """before crossed down earlier former formerly instead old original originally previous
    previously reduced regular struck usual was were"""
)

NUMBER_WORDS = {
    word: n
    for n, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
    )
} | {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SCALES |= {"trillion": 10**12, "bn": 10**9, "mn": 10**6, "lakh": 10**5, "crore": 10**7}
MONEY_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9}

CURRENCIES = _spellings(
    """$ usd dollar dollars; € eur euro euros; £ gbp pound pounds; ¥ jpy yen 円; ₹ inr rs rupee
    rupees; ₩ krw; ₽ rub; chf francs; cad; aud; nzd; cny rmb yuan; sek; nok; dkk; pln zł; brl; mxn;
    ¢ cent cents; pence"""
)
PERIODS = _spellings(
    """second seconds sec secs s sekunden secondes segundos 秒; minute minutes min mins minuten
    minutos 分; hour hours hr hrs h hourly stunde stunden heure heures horas; day days daily tag
    tage tagen jour jours día días 日; night nights nightly; week weeks wk weekly woche wochen
    semaine semaines semanas; month months mo monthly monat monate monaten mois mes meses; quarter
    quarterly; year years yr yrs yearly annual annually annum jahr jahre jahren ans año años 年"""
)
UNITS = PERIODS | _spellings(
    """% percent pct prozent; ms millisecond milliseconds; microsecond microseconds μs; ns
    nanoseconds; mm millimetre millimetres millimeter millimeters; cm centimetre centimetres
    centimeter centimeters; m metre metres meter meters; km kilometre kilometres kilometer
    kilometers; inch inches; ft foot feet; yd yard yards; mile miles mi; mph; kph; knots; m2 sqm;
    acre acres; hectare hectares; mg milligram milligrams; g gram grams; kg kilo kilos kilogram
    kilograms; ton tons tonne tonnes; oz ounce ounces; lb lbs; ml millilitre millilitres milliliter
    milliliters; l litre litres liter liters; gallon gallons gal; cup cups; tsp teaspoon teaspoons;
    tbsp tablespoon tablespoons; bit bits; byte bytes; kb kilobyte kilobytes; mb megabyte megabytes;
    gb gigabyte gigabytes; tb terabyte terabytes; kib; mib; gib; tib; kbps; mbps; gbps; hz hertz;
    khz; mhz; ghz; w watt watts; kw kilowatts; mw megawatts; wh; kwh; v volt volts; amp amps; mah;
    db; psi; rpm; hp; px pixel pixels; kcal calories; celsius c; fahrenheit f"""
)
MONTHS = {
    spelling: n
    for n, spellings in enumerate(
        """january jan januar janvier enero; february feb februar février febrero; march mar märz
        mars marzo; april apr avril abril; may mai mayo; june jun juni juin junio; july jul juli
        juillet julio; august aug août agosto; september sep sept septembre septiembre; october oct
        oktober octobre octubre; november nov novembre noviembre; december dec dezember décembre
        diciembre""".split(";"),  # noqa: SIM905
        start=1,
    )
    for spelling in spellings.casefold().split()
}
CALENDAR = _spellings(
    """monday mon montag lundi lunes; tuesday tue tues dienstag mardi martes; wednesday wed mittwoch
    mercredi miércoles; thursday thu thur thurs donnerstag jeudi jueves; friday fri freitag vendredi
    viernes; saturday sat samstag samedi sábado; sunday sun sonntag dimanche domingo; january jan;
    february feb; march mar; april apr; june jun; july jul; august aug; september sep sept; october
    oct; november nov; december dec"""
)
