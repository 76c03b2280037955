"""What is said about the number of groups."""

from algorithms.messages import counted, phrase

# Each index's title, and how its curve is read.
INDICES = {
    "silhouette": (
        phrase("count_silhouette", "Silhouette"),
        phrase("count_silhouette_rule", "How much nearer rows are to their own cluster. The highest wins."),
    ),
    "calinski_harabasz": (
        phrase("count_calinski_harabasz", "Calinski–Harabasz"),
        phrase("count_calinski_harabasz_rule", "Spread between clusters over that within. The highest wins."),
    ),
    "davies_bouldin": (
        phrase("count_davies_bouldin", "Davies–Bouldin"),
        phrase("count_davies_bouldin_rule", "How much neighbouring clusters overlap. The lowest wins."),
    ),
    "dunn": (
        phrase("count_dunn", "Dunn"),
        phrase("count_dunn_rule", "The narrowest gap over the widest cluster. The highest wins."),
    ),
    "c_index": (
        phrase("count_c_index", "C-index"),
        phrase("count_c_index_rule", "0 if the closest pairs of rows share clusters. The lowest wins."),
    ),
    "sugar_james": (
        phrase("count_sugar_james", "Sugar–James"),
        phrase("count_sugar_james_rule", "The jump in tightness from one more cluster. The highest wins."),
    ),
    "krzanowski_lai": (
        phrase("count_krzanowski_lai", "Krzanowski–Lai"),
        phrase("count_krzanowski_lai_rule", "The gain from this cluster over the next. The highest wins."),
    ),
    "hartigan": (
        phrase("count_hartigan", "Hartigan"),
        phrase("count_hartigan_rule", "The gain from one more cluster. The first of 10 or less wins."),
    ),
    "gap": (
        phrase("count_gap", "Gap statistic"),
        phrase(
            "count_gap_rule", "Tightness beyond that of uniform data. It wins where the rise first stops."
        ),
    ),
    "ben_hur": (
        phrase("count_ben_hur", "Ben-Hur stability"),
        phrase("count_ben_hur_rule", "How well subsamples agree. The last of 0.95 or more wins."),
    ),
    "levine_domany": (
        phrase("count_levine_domany", "Levine–Domany stability"),
        phrase("count_levine_domany_rule", "How often neighbours stay together. The last highest wins."),
    ),
    "narrowing_search": (
        phrase("count_narrowing_search", "Randomized search"),
        phrase("count_narrowing_search_rule", "Tightness per cluster, tried at random. The highest wins."),
    ),
    "chebyshev_search": (
        phrase("count_chebyshev_search", "Randomized search, Chebyshev form"),
        phrase("count_chebyshev_search_rule", "Tightness, tried at random. The steepest step wins."),
    ),
}

NULLS = {
    "shuffled": phrase("count_null_shuffled", "Each column shuffled on its own"),
    "gaussian": phrase("count_null_gaussian", "One Gaussian cloud of the same shape"),
    "uniform": phrase("count_null_uniform", "A box of the same size, filled evenly"),
}

TAKES_NO_COUNT = phrase(
    "count_takes_no_count", "{method} cannot be told how many clusters to make. Choose another method."
)
TOO_FEW_ROWS = phrase(
    "count_too_few_rows", "Counting groups takes at least {limit} rows, and the table has {rows}."
)
SAMPLED = phrase("count_sampled", "The indices are measured on a random sample: {sample} of {rows} rows.")
AT_LIMIT = phrase(
    "count_at_limit", "No more than {limit} clusters were tried, and there may be more. Raise the limit."
)

NO_GROUPS = phrase("count_no_groups", "No groups: there is no clear gap between the rows of this table.")
FEW_ROWS = phrase(
    "count_few_rows", "With so few rows, only compact groups that lie well apart would be seen."
)
INDICES_ALWAYS_ANSWER = phrase(
    "count_indices_always_answer",
    "Most indices name a number even for one cloud, so their votes mean little.",
)
MAY_OVERLAP = counted(
    "count_may_overlap",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} group.",
    "Still, the table is lumpier than any of those made without groups, so it may hold groups that overlap; "
    "the commonest vote is {count} groups.",
)
GROUPS = counted("count_groups", "The table holds {count} group.", "The table holds {count} groups.")
LIKELY_GROUPS = counted(
    "count_likely_groups",
    "The table most likely holds {count} group.",
    "The table most likely holds {count} groups.",
)
VOTES_AND_GAPS = counted(
    "count_votes_and_gaps",
    "The gaps between the rows show this number, and {count} index of {total} votes for it.",
    "The gaps between the rows show this number, and {count} indices of {total} vote for it.",
)
VOTES_OVER_GAPS = counted(
    "count_votes_over_gaps",
    "{count} index of {total} votes for this number, although the gaps between the rows suggest {other}.",
    "{count} indices of {total} vote for this number, although the gaps between the rows suggest {other}.",
)
VOTES_ALONE = counted(
    "count_votes_alone",
    "{count} index of {total} votes for this number. The table has too few distinct rows for the gap test.",
    "{count} indices of {total} vote for this number. The table has too few distinct rows for the gap test.",
)
GAPS_OVER_VOTES = phrase(
    "count_gaps_over_votes",
    "The gaps between the rows show this number. The indices have no majority for another, "
    "and they can be trusted only with round clusters.",
)
