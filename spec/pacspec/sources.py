"""The publications that statements cite, and the premises in words that several topics share."""

from pacspec.core.statements.statement import Source

__all__ = [
    "AGNOSTIC",
    "ANGLUIN_LAIRD",
    "BAUM_HAUSSLER",
    "BLUMER",
    "CAMPI_GARATTI",
    "CLOPPER_PEARSON",
    "COVER",
    "EHRENFEUCHT",
    "FIXED_CLASS",
    "HANNEKE",
    "IID",
    "KEARNS_VAZIRANI",
    "LANGFORD",
    "LANGFORD_SHAWE_TAYLOR",
    "LEARNABILITY",
    "LEAVE_ONE_OUT",
    "LEBOEUF",
    "MAURER",
    "MITCHELL",
    "NOTES",
    "NOVIKOFF",
    "RAWAL_ZHIVOTOVSKIY",
    "REALISABLE",
    "RIVEST",
    "SHALEV_SHWARTZ",
    "SLIDES",
    "TARGET_IN_CLASS",
    "TEST_TO_LIMIT",
    "VAPNIK_CHERVONENKIS",
    "VILLE",
    "ZERO_ONE_LOSS",
]

NOTES = Source("V. Sharan", "CSCI699 Theory of Machine Learning, Lecture 8")
SLIDES = Source("A. Sinha", "PAC learning, Neural Networks and Deep Learning (2016)")

ANGLUIN_LAIRD = Source("D. Angluin and P. Laird", "Learning From Noisy Examples (1988)")
BAUM_HAUSSLER = Source(
    "E. Baum and D. Haussler", "What Size Net Gives Valid Generalization? (1989)"
)
BLUMER = Source(
    "A. Blumer, A. Ehrenfeucht, D. Haussler and M. Warmuth",
    "Learnability and the Vapnik-Chervonenkis Dimension (1989)",
)
CAMPI_GARATTI = Source("M. Campi and S. Garatti", "Compression, Generalization and Learning (2023)")
CLOPPER_PEARSON = Source(
    "C. Clopper and E. Pearson",
    "The Use of Confidence or Fiducial Limits Illustrated in the Case of the Binomial (1934)",
)
COVER = Source(
    "T. Cover",
    "Geometrical and Statistical Properties of Systems of Linear Inequalities "
    "with Applications in Pattern Recognition (1965)",
)
EHRENFEUCHT = Source(
    "A. Ehrenfeucht, D. Haussler, M. Kearns and L. Valiant",
    "A General Lower Bound on the Number of Examples Needed for Learning (1989)",
)
HANNEKE = Source("S. Hanneke", "The Optimal Sample Complexity of PAC Learning (2016)")
KEARNS_VAZIRANI = Source(
    "M. Kearns and U. Vazirani", "An Introduction to Computational Learning Theory (1994)"
)
LANGFORD = Source(
    "J. Langford", "Tutorial on Practical Prediction Theory for Classification (2005)"
)
LANGFORD_SHAWE_TAYLOR = Source("J. Langford and J. Shawe-Taylor", "PAC-Bayes & Margins (2002)")
LEARNABILITY = Source("pacspec", "a standard result, described in docs/reference/learnability.md")
LEAVE_ONE_OUT = Source("pacspec", "derived here, in docs/reference/tight-limits.md")
LEBOEUF = Source(
    "J.-S. Leboeuf, F. LeBlanc and M. Marchand",
    "Improving Generalization Bounds for VC Classes Using the Hypergeometric Tail Inversion (2021)",
)
MAURER = Source("A. Maurer", "A Note on the PAC Bayesian Theorem (2004)")
MITCHELL = Source("T. Mitchell", "Machine Learning (1997)")
ONLINE_LEARNING = Source(
    "pacspec", "a standard result, described in docs/reference/online-learning.md"
)
NOVIKOFF = Source("A. Novikoff", "On Convergence Proofs on Perceptrons (1962)")
RIVEST = Source("R. Rivest", "Learning Decision Lists (1987)")
RAWAL_ZHIVOTOVSKIY = Source("D. Rawal and N. Zhivotovskiy", "Majority-of-Three is Optimal (2026)")
SHALEV_SHWARTZ = Source(
    "S. Shalev-Shwartz and S. Ben-David", "Understanding Machine Learning (2014)"
)
VAPNIK_CHERVONENKIS = Source(
    "V. Vapnik and A. Chervonenkis",
    "On the Uniform Convergence of Relative Frequencies of Events to Their Probabilities (1971)",
)
VILLE = Source("J. Ville", "Étude critique de la notion de collectif (1939)")

IID = "the examples are independent draws from one distribution, the same as new cases"
FIXED_CLASS = "the class is fixed before the examples are seen"
TARGET_IN_CLASS = "a member of the class labels every example"
ZERO_ONE_LOSS = "the loss is the 0-1 loss"

AGNOSTIC = (IID, FIXED_CLASS)
REALISABLE = (IID, FIXED_CLASS, TARGET_IN_CLASS)

TEST_TO_LIMIT = (
    "the step from the proved test to the computed limit (from sums to integrals, and that the "
    "test rejects every value beyond the limit)"
)
"""What is argued on paper for a limit that inverts the leave-one-out test."""
