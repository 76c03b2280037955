"""What a column's name says about it, in English and Russian."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache


@lru_cache(maxsize=8)
def plain(name: str) -> str:
    """Makes "patient id" of PatientID or patient_id."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=I[Dd]$)", " ", name)
    return " ".join(re.split(r"[\s_.-]+", spaced.casefold())).strip(" :")


def _named(pattern: str) -> Callable[[str], bool]:
    """A test of whether a name, made plain, is this."""
    compiled = re.compile(pattern)
    return lambda name: bool(compiled.fullmatch(plain(name)))


_KEY = r"id|no|nr|num|number|code|name|ид|номер|код|шифр|имя"
_OWNER = (
    r"patient|subject|participant|person|speaker|donor|animal|mouse|individual|family|writer|user"
    r"|пациента?|больно(?:й|го)|испытуем(?:ый|ого)|участника?|диктора?|донора?|животно(?:е|го)"
)
_TARGETS = [  # The surest first.
    re.compile(pattern)
    for pattern in (
        r"(class|target|label)( (label|name|id|code|variable))?|classes|labels|класс|метка( класса)?"
        r"|целев(ая переменная|ой признак)|classe|clase|klasse|клас|类别|标签|クラス",
        r"diagnosis|outcome|species|диагноз|исход|образ|diagnose|diagn[oó]stico|діагноз|诊断|診斷|診断",
    )
]
# Names of an outcome: a rival even to a column called "class", which may be a cabin's or a school's.
is_outcome = _named(
    r"(.+ )?(diagnosis|outcome|диагноз|исход)|(диагноз|исход) .+|disease( state| status)?|(is |has )?"
    r"(survived|survival|died|dead|death|deceased|mortality|churn|churned|exited|relapse|recurrence|fraud)"
    r"|выжила?|умер(ла)?|смерть|летальность|рецидив|отток|заболевание"
)
# Names that mean the class only where nothing surer is present.
_is_weak_target = _named(
    r"y|group|category|type|status|result|response|condition|phenotype|variety|cultivar"
    r"|группа|категория|тип|вид|сорт|порода|статус|результат"
)
# Names of an amount that people predict, perhaps with its unit.
is_predicted_amount = _named(
    r"((.+ |sale)?(price|yield|concentration|strength|solubility)|salary|charges|sales|y|response|result"
    r"|(цена|стоимость|урожайность|концентрация|прочность)( .+)?|урожай|выход|зарплата|отклик|результат)"
    r"( ?[,(\[].*| (usd|eur|rub|руб))?"
)
is_id = _named(
    rf"id|uid|uuid|index|idx|№|№ ?п ?/? ?п|#|unnamed: 0|row ?names?|фио|идентификатор|.+ id|(id|№|номер) .+"
    rf"|accession|(sample|case|record|row|object|specimen|serial|accession) ?({_KEY}|#)"
    r"|seqn|seq ?(no|num)|mrn|(p|pt|u?subj)id|(код|шифр) (образца|пробы|объекта)"
)
may_be_id = _named(rf"{_KEY}|n|sample|case|record|row|object|specimen|образец|проба|объект|скважина")
is_counter = _named(
    r"n|no|nr|num|number|#|(№|n|номер)( ?п ?/? ?п)?|i|idx|index|row|line|unnamed: 0|column 1|x"
)
is_group = _named(rf"(({_KEY}|№) )?({_OWNER})( ?({_KEY}|№|#))?|group id")
heads_feature_names = _named(r"(gene|probe|probe ?set|feature|ген|признак)s?( ?(id|name|symbol))?|id ref")
_STATISTIC_NAMES = {
    "total": r"(grand |sub ?)?totals?|sum|overall|итого?|общий итог|всего|сумма|gesamt|summe|合计|总计",
    "mean": r"means?|averages?|avg|средн(ее|яя|ий|ие)( значение)?|ср( знач)?|mittelwert|平均值?",
    "median": r"median|медиана",
    "deviation": r"s ?d|std|st(d|andard)? ?dev(iation)?|σ|ско|ст(анд(артное)?)? откл(онение)?",
    "variance": r"var(iance)?|дисперсия",
    "error": r"sem?|st(d|andard) err(or)?|(ст(анд(артная)?)? )?ошибка( среднего)?",
    "variation": r"cv|коэф(фициент)? вариации",
    "extreme": r"m(in|ax)(imum)?|м(ин|акс)(имум)?",
    "count": r"n|count|количество|кол во",
    "quartile": r"q[13]|25%|50%|75%",
}
_STATISTIC = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _STATISTIC_NAMES.items()))
# What may follow or precede such a name: "Mean (cases)", "Итого по группе", "Control total".
_SCOPE = re.compile(r" ?[(±,:].*| (of|for|по|в|для) .+|^.+ (?=(sub)?total$|mean$|average$|итого?$)")
_POSTAL = r"zip|(zip|post|postal) ?code|plz|почтовый индекс"
is_code = _named(rf"(.+ )?({_POSTAL}|code|icd ?\d*|мкб ?\d*|окато|октмо|оквэд)|(код|icd ?\d*|мкб) .+|код")
is_postal = _named(f"(.+ )?({_POSTAL})")
is_birth = _named(r".*(birth|born|\bdob\b|рожд|\bд ?/? ?р\b).*")
is_date = _named(r"(.+ )?(date|дата)( .+)?")
is_year = _named(r"(.+ )?(year|yr)( of .+)?|год( .+)?")
is_sex = _named(r"sex|gender|пол")

is_site = _named(
    rf"((study|collection|clinical|recruit\w*|sequencing|pcr|assay) )?"
    r"(site|cent(er|re)|batch|plate|hospital|clinic|lab|laboratory|scanner|flow ?cell"
    rf"|центр|партия|планшет|больница|клиника|лаборатория)( ?({_KEY}|№))?"
    r"|(номер|код|№) (центра|партии|планшета|больницы|клиники|лаборатории)"
)
is_follow_up = _named(
    r"(.+ )?follow ?up ?(time|days|months|years|period|duration)?|(time|days|months|years) (to|until) .+"
    r"|(fu|os|[dprme]fs|dmfs|surv|survival|overall survival|event) ?(time|days|months|years)"
    r"|(срок|время|длительность) наблюдения( .+)?|время до .+"
)
_POSITIVE = re.compile(
    r"\+?1(\.0*)?|\+|y|yes|true|pos|positive|ill|sick|cases?|patients?|diseased?|affected|present|abnormal"
    r"|malignant|cancer|tumou?r|dead|died|death|deceased|event|relapsed?|fraud|spam|defect(ive)?|churn(ed)?"
    r"|да|истина|есть|бол(ен|ьна|ьн(ой|ая|ые))|болезнь|пациенты?|положительн\w+|патология|рак|опухоль"
    r"|злокачественн\w+|умер(ла|шие)?|рецидив|брак"
)
_NEGATIVE = re.compile(
    r"0(\.0*)?|[-−]1?|n|false|neg|negative|healthy|well|controls?|ctrl|hc|normal|benign|absent|none|alive"
    r"|unaffected|survived|(no|not|non|нет|не|без)([ _-].+)?|ложь|здоров\w*|контроль\w*|норма|отрицательн\w+"
    r"|доброкачественн\w+|жива?|выжил\w*"
)


def target_rank(name: str) -> int | None:
    """0 for the surest names of a class column, None for a name that is not one."""
    return next((rank for rank, pattern in enumerate(_TARGETS) if pattern.fullmatch(plain(name))), None)


def may_be_target(name: str) -> bool:
    return is_outcome(name) or _is_weak_target(name)


def suggests_target(name: str) -> bool:
    return target_rank(name) is not None or may_be_target(name)


def statistic(label: str) -> str | None:
    """The statistic that a row's label names."""
    if len(label) > 60:
        return None
    name = _SCOPE.sub("", re.sub("^[mм] ?±", "mean ±", plain(label)))
    found = _STATISTIC.fullmatch(name)
    if not found and (leading := _STATISTIC.fullmatch(name.partition(" ")[0])):
        found = leading if leading.lastgroup in ("total", "mean", "deviation") else None
    return found.lastgroup if found else None


def is_statistic(label: str) -> bool:
    """Unlike "Total protein", which only starts as one."""
    return bool(_STATISTIC.fullmatch(re.sub(r" ?[(±:].*| (по|для) .+", "", plain(label))))


def in_cyrillic(header: Sequence[str]) -> bool:
    """Those who write so put the day first and mark decimals with a comma."""
    return re.search("[а-я]{2}", " ".join(header[:100]).lower()) is not None


def positiveness(label: str) -> int:
    """1 for a class that people look for, such as "ill"; -1 for its opposite; 0 if the name does not say."""
    label = label.strip().casefold()
    return bool(_POSITIVE.fullmatch(label)) - bool(_NEGATIVE.fullmatch(label))


def positive_of_two(names: Sequence[str], sizes: Sequence[int]) -> int:
    """The place of the class that a person would mean, else of the rarer."""
    first, second = map(positiveness, names)
    if sorted(names) == ["1", "2"]:  # Codes, of which neither says yes.
        first = second
    return 0 if (first, -sizes[0]) > (second, -sizes[1]) else 1
