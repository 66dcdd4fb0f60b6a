"""The figures of Vasilakes, Zerva, Miwa and Ananiadou (ACL 2022), in the shape of a `paper` protocol result.

Each row has one entry a model, in the order of OBJECTIVES and parted by "|"; "-" is an empty cell.
Table 21 is left out, as it repeats the last column of Table 5.
"""

from typing import Any

OBJECTIVES = ("ELBO", "INF", "INF+ADV", "INF+MIN", "INF+ADV+MIN")
RECIPES = ("elbo", "inf", "inf-adv", "inf-min", "full")
# Its 20 epochs, at 64 of its 100,000 weak rows a step.
STEPS = {"sfu-amazon": "31,260"}
# Where the paper has each measure.
PLACES = {
    "sfu-amazon": {
        "statistics": "Table 8",
        "informativeness": "Tables 1 and 10",
        "mig": "Figure 5",
        "correlation": "Tables 2 and 11",
        "reconstruction": "Table 3",
        "consistency": "Table 4",
        "flips": "Table 5",
        "length": "Table 12",
        "latents": "Figure 4",
    },
    "sfu-yelp": {
        "statistics": "Table 15",
        "informativeness": "Table 16",
        "mig": "Figure 7",
        "correlation": "Table 18",
        "reconstruction": "Table 19",
        "consistency": "Table 17",
        "flips": "Table 21",
        "latents": "Figure 6",
    },
}

_FIELDS = {
    "informativeness": ("mi", "precision", "recall", "f1"),
    "mig": ("unsigned",),
    "correlation": ("mean", "std"),
    "reconstruction": ("self_bleu", "perplexity"),
    "consistency": ("precision", "recall", "f1"),
    "flips": ("success",),
    "length": ("negation", "uncertainty", "content"),
}
_NAMES = {"n": "negation", "u": "uncertainty", "c": "content"}

_AMAZON = {
    "informativeness": {  # Tables 1 and 10
        "n n": ".018 .561 .615 .530|.434 .951 .972 .961|.431 .952 .970 .961|.443 .962 .977 .969|.444 .959 .975 .967",
        "n u": ".016 .558 .590 .533|.013 .551 .584 .544|.012 .551 .581 .547|.007 .537 .560 .527|.007 .543 .569 .537",
        "u n": ".011 .559 .606 .540|.013 .555 .579 .550|.008 .553 .573 .550|.008 .543 .561 .535|.007 .548 .560 .548",
        "u u": ".022 .570 .604 .562|.375 .936 .972 .952|.374 .941 .972 .956|.389 .960 .980 .970|.391 .970 .981 .975",
        "c n": ".297 .683 .760 .695|.222 .675 .753 .684|.166 .576 .619 .550|.182 .640 .710 .638|.147 .576 .617 .557",
        "c u": ".207 .653 .756 .665|.198 .643 .746 .649|.144 .567 .626 .538|.169 .638 .740 .641|.136 .574 .637 .551",
    },
    "mig": dict.fromkeys("nu", ".014|.4|.55|.55|.6"),  # section 5.1's reading of Figure 5
    "correlation": {  # Table 11
        "n u": ".706|.200|.193|.129|.159",
        "n c": ".008 .053|.002 .098|.007 .076|.008 .058|.001 .043",
        "u c": ".001 .058|.001 .097|.010 .070|.001 .060|.005 .037",
    },
    "reconstruction": {  # Table 3
        "train": ".590 123.3|.576 174.3|.574 173.1|.528 124.9|.522 127.2",
        "dev": ".150 136.4|.189 186.1|.186 189.1|.146 140.1|.141 141.3",
        "test": ".153 136.8|.072 185.9|.073 187.3|.148 139.3|.144 142.1",
    },
    "consistency": {  # Table 4
        "n first": "-|.969 .965 .967|-|-|.959 .975 .967",
        "n second": "-|.816 .848 .830|-|-|.920 .908 .914",
        "u first": "-|.959 .961 .960|-|-|.970 .981 .975",
        "u second": "-|.767 .820 .789|-|-|.930 .864 .893",
    },
    "flips": {  # Table 5
        "n add": "-|.30|.50|.35|.38",
        "n remove": "-|.80|.92|.79|.87",
        "u add": "-|.34|.40|.32|.36",
        "u remove": "-|.85|.88|.80|.86",
    },
    "length": {  # Table 12
        "train": "-|-|-|-|.048 .051 .901",
        "dev": "-|-|-|-|.057 .034 .903",
        "test": "-|-|-|-|.063 .041 .900",
    },
}

_YELP = {
    "informativeness": {  # Table 16
        "n n": ".020 .560 .628 .555|.308 .916 .954 .934|.307 .913 .954 .932|.308 .911 .953 .931|.307 .920 .954 .936",
        "n u": ".007 .530 .558 .512|.012 .543 .596 .527|.012 .560 .628 .556|.010 .550 .612 .538|.012 .557 .623 .548",
        "u n": ".017 .549 .627 .505|.013 .540 .577 .525|.017 .543 .584 .527|.012 .542 .582 .525|.016 .543 .582 .530",
        "u u": ".036 .583 .674 .560|.281 .926 .963 .943|.282 .920 .962 .940|.282 .922 .963 .941|.284 .921 .962 .940",
        "c n": ".236 .654 .783 .671|.183 .601 .705 .591|.173 .575 .658 .553|.174 .575 .656 .551|.162 .561 .630 .531",
        "c u": ".234 .617 .761 .624|.197 .591 .716 .579|.211 .584 .702 .569|.180 .577 .689 .557|.196 .577 .684 .559",
    },
    "mig": dict.fromkeys("nu", "-|-|-|-|.4"),  # appendix D.1's reading of Figure 7
    "correlation": {  # Table 18
        "n u": ".090|.135|.164|.110|.123",
        "n c": ".003 .013|.001 .047|.012 .038|.006 .034|.002 .028",
        "u c": ".001 .023|.003 .042|.003 .047|.004 .040|.010 .036",
    },
    "reconstruction": {  # Table 19; our copy of it lacks two training BLEU figures
        "train": ".805 52.7|.786 54.8|.793 53.3|- 54.1|- 53.7",
        "dev": ".492 75.9|.382 76.9|.394 76.2|.383 77.4|.398 76.5",
        "test": ".400 106.2|.298 105.9|.309 106.0|.300 106.7|.315 105.5",
    },
    "consistency": {  # Table 17
        "n first": "-|.962 .939 .950|-|-|.960 .942 .951",
        "n second": "-|.932 .887 .908|-|-|.944 .907 .924",
        "u first": "-|.975 .955 .965|-|-|.982 .950 .965",
        "u second": "-|.898 .900 .899|-|-|.933 .894 .912",
    },
}

_CORPORA = {"sfu-amazon": _AMAZON, "sfu-yelp": _YELP}
_STATISTICS = {  # Tables 8 and 15
    "sfu-amazon": {"train": "109,889 12 0.227 0.179", "dev": "6,631 12 0.196 0.152", "test": "6,579 12 0.204 0.152"},
    "sfu-yelp": {"train": "390,409 9 0.145 0.088", "dev": "5,971 9 0.155 0.091", "test": "3,118 9 0.129 0.104"},
}


def published_statistics(corpus: str) -> dict[str, Any]:
    fields = ("rows", "median_length", "negated", "uncertain")
    return {split: dict(zip(fields, row.split(), strict=True)) for split, row in _STATISTICS.get(corpus, {}).items()}


def published_figures(corpus: str, objectives: str) -> dict[str, Any]:
    """Figures as the paper prints them, in strings; empty where it has no such corpus or model."""
    figures: dict[str, Any] = {}
    if objectives not in OBJECTIVES:
        return figures
    for measure, rows in _CORPORA.get(corpus, {}).items():
        for path, row in rows.items():
            record = figures.setdefault(measure, {})
            for key in path.split():
                record = record.setdefault(_NAMES.get(key, key), {})
            entries = row.split("|")[OBJECTIVES.index(objectives)].split()
            for field, entry in zip(_FIELDS[measure], entries, strict=False):
                if entry != "-":
                    record[field] = ("≈" if measure == "mig" else "") + ("0" if entry[0] == "." else "") + entry
    # Where a factor's own latent leads, as with INF, the paper's gap is the signed one too.
    if objectives != "ELBO":
        for record in figures.get("mig", {}).values():
            record.update({"signed": record["unsigned"]} if record else {})
    return figures
