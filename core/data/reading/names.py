"""What a column's name says about its cells."""

import re

# These match the result of `name_words`.
SURE_IDENTIFIER = r"(.* )?(id|uuid|guid)|id .*|unnamed 0|.*(序号|编号|学号|工号)"
LIKELY_IDENTIFIER = r"(\w+ )?(no|nr|code|key)|(.* )?(code|serial|row|case|phone|account) number|index|idx|row"
CODE = rf"{SURE_IDENTIFIER}|{LIKELY_IDENTIFIER}|(.* )?(\w*code|zip|plz|fips)( .*)?|.*[码号]|邮编"
MEASURE = r"[xtn]\d?|.*(\b(year|month|week|day|hour|minute|time|age|step|epoch)s?\b|[年月周日天时]).*"


def name_words(name: object) -> str:
    """Return a column's name as lower-case words, so that “PassengerId” and “passenger_id” read alike."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)))).lower()
