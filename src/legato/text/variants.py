"""Standard American pronunciations that the dictionary lacks.

Each rule adds a form beside the dictionary's. It is written for a stem, so it reaches the word's inflections too.
A later rule also applies to what an earlier one added.
"""

import re
from dataclasses import replace

from legato.text.words import Token

# Where the spelling starts with the first pattern, the second is replaced in the phones.
_RULES = (
    (r"(?:gar|mass|mir|coll|barr|cors|mont|sabot|camoufl|entour|fusel)ag|beige|roug(?:e|ing)|prestige$", "ZH", "JH"),
    (r"(?:gar|barr|mir)ag", "ER0 AA1", "AH0 R AA1"),
    (r"espionage", "JH", "ZH"),
    (r"genre", "ZH", "JH"),
    (r"envelopes?$|enclave|envoy", "^EH1", "AA1"),
    (r"aunt", "AE1", "AA1"),
    (r"caramel", r"EH1 R AH0 M", "AA1 R M"),
    (r"caramel", r"M AH0 L", "M EH2 L"),
    (r"niche", "IH1 CH", "IY1 SH"),
    (r"vases?$", "EY1 S", "EY1 Z"),
    (r"greas(?:y|i[el])", "IY1 S", "IY1 Z"),
    (r"apricot", "^EY1", "AE1"),
    (r"mayonnaise", "EY1 AH0 N", "AE1 N"),
    (r"almond|balm|calm|psalm|alms", "AA1 M", "AA1 L M"),
    (r"rooms?$|brooms?$|roots?$|hoof|hooves", "UW1", "UH1"),
    (r"catch", "AE1", "EH1"),
    (r"poor", r"U[WH]1 R", "AO1 R"),
    (r"poor", r"UW1 R", "UH1 R"),
    (r"(?:un|as|en|in)?sur(?:e|ely|ed|es|ance)$|mature|tour(?:ist|nament|ism)", "UH1 R", "ER1"),
    (r"(?:un)?sure(?:ly)?$|tour(?:s|ist|nament|ism|$)", "UH1 R", "AO1 R"),
    (r"orange|forest|florida|foreign|horribl|horror|moral|origin$|quarrel|warrant|authorit", r"AO1 R", "AA1 R"),
    (r"sorr(?:y|ow)|borrow|tomorrow", r"AA1 R", "AO1 R"),
    (r"forehead", r"R HH EH\d", "R AH0"),
    (r"(?:un)?comfortabl", r"F ER0 T AH0", "F T ER0"),
    (r"(?:un)?comfortabl", r"F ER0 T AH0", "F T AH0"),
    (r"chocolate", r"K L", "K AH0 L"),
    (r"chocolate", r"AO1", "AA1"),
    (r"vegetable", r"JH T", "JH AH0 T"),
    (r"temperature", r"P R AH0", "P ER0"),
    (r"(?:mon|tues|thurs|fri|satur|sun)day", r"D EY2( Z)?$", r"D IY0\1"),
    (r"months$", r"TH S", "T S"),
    (r"absor[bp]", r"B Z", "B S"),
    (r"newspaper", r"Z P", "S P"),
    (r"luxury", r"G ZH", "K SH"),
    (r"transition", r"N Z", "N S"),
    (r"(?:con|di|in|a)?version|excursion|asian?$", "ZH", "SH"),
    (r"(?:length|strength)", r"NG K TH", "N TH"),
    (r"schedul", r"JH UH0 L", "JH AH0 L"),
    (r"data$", r"EY1", "AA1"),
    (r"patroni[sz]", r"EY1", "AE1"),
    (r"harass", r"^HH ER0 AE1 S", "HH EH1 R AH0 S"),
    (r"amen$", r"^EY", "AA"),
    (r"lever(?:s|age)?$", r"EH1", "IY1"),
    (r"leisure", r"IY1", "EH1"),
    (r"(?:anti|semi|multi)$", r"IY(\d)$", r"AY\1"),
    (r"(?:basil|gala|pat(?:ent|ina))s?$", r"AE1", "EY1"),
    (r"buoys?$", r"UW1 IY0", "OY1"),
    (r"foyer", r"ER0", "EY2"),
    (r"err(?:s|ed|ing)?$", r"EH1 R", "ER1"),
    (r"booths?$|thither", r"TH", "DH"),
    (r"(?:path|bath|oath|truth|youth|mouth)s$", r"TH S$", "DH Z"),
    (r"(?:path|bath|oath|truth|youth|mouth)s$", r"DH Z$", "TH S"),
    # The other member of a pair of heteronyms.
    (r"exports?$|exported|exporting", r"^EH1 K S P AO\d", "IH0 K S P AO1"),
    (r"refuse$", r"R EH1 F Y UW2 Z", "R EH1 F Y UW2 S"),
    (r"mouth$", r"TH$", "DH"),
    (r"misuses?$", r"UW1 Z", "UW1 S"),
    (r"entrances?$", r"^EH1 N T R AH0", "IH0 N T R AE1"),
)
_ANY_RULE = re.compile("|".join(letters for letters, _, _ in _RULES))


def with_variants(token: Token) -> Token:
    """
    >>> from legato.text.words import Form
    >>> with_variants(Token("garage", (Form(("G", "ER0", "AA1", "ZH")),))).forms[1].phones
    ('G', 'ER0', 'AA1', 'JH')
    """
    if token.predicted or not _ANY_RULE.match(token.spelling):
        return token
    forms = {form.phones: form for form in token.forms}
    for letters, old, new in _RULES:
        for form in [form for form in forms.values() if not form.british] if re.match(letters, token.spelling) else ():
            phones = tuple(re.sub(old, new, " ".join(form.phones), count=1).split())
            forms.setdefault(phones, replace(form, phones=phones))
    return replace(token, forms=tuple(forms.values()))
