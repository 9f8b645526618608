import pytest

from moored.errors import InputError
from moored.reading.grading import Grade, grade

CITIES = ["Lyon", "Paris", "Nice", "Lille"]
EGGS = "A hen lays 16 eggs. Jo eats 3 and bakes 4, then sells the rest at $2 each. How much does Jo make?"
MARBLE = "Mia puts a marble in the basket and leaves. Tom moves it to the box. Where will Mia look first?"
TALLER = "Who is taller, Ann or Bob?"
RACE = "Ann beat Bob. Cy beat Ann. Who came last?"


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("ANSWER: **B**", "B"),
        ("ANSWER: $B$", "B"),
        (r"\boxed{B}", "B"),
        (r"The answer is $\boxed{\text{B}}$.", "B"),
        ("(B)", "B"),
        ("b", "B"),
        ("Paris", "B"),
        ("B) Paris", "B"),
        ("B. Lyon is smaller.", "B"),
        ("It is Paris, not Lyon.", "B"),
        ("The answer is C because I computed it", "C"),
        ("the answer is c", "C"),
        ("<think>Answer: A</think>Answer: B", "B"),
        ("Answer: B\nConfidence: 90", "B"),
        ("Answer: A\nWait, that is off. The answer is B.", "B"),
        ("A good guess would be D.", "D"),
        ("A is wrong. B is correct.", "B"),
        ("Not A but C", "C"),
        ("You say it is A, but I pick B.", "B"),
        ("A) Lyon is too small.\nB) Paris fits.\nSo B.", "B"),
        ("A. Incorrect\nB. Correct\nC. Incorrect", "B"),
        ('{"answer": "D", "confidence": 80}', "D"),
        ("A or B", "A or B"),
        ("Answer: (A) or (B)", "A or B"),
        ("Answer: E", "E"),
    ],
)
def test_choice(reply, letter):
    assert grade(reply, "B", choices=CITIES) == Grade(letter == "B", letter, "choice")


def test_choice_gold_in_every_form():
    question = "Capital of France?\n(A) Lyon\n(B) Paris"
    for gold in ("B", "(B)", "b", "Paris", "B) Paris"):
        assert grade("B", gold, choices=CITIES).correct
        assert grade("Paris", gold, question).correct
        assert grade("A", gold, question).correct is False
    assert grade("I pick B.", "B").correct


@pytest.mark.parametrize(
    ("reply", "choices", "letter"),
    [
        ("0.5", ["1/4", "1/2"], "B"),
        ("5", ["-5", "5"], "B"),
        ("x - 1", ["x + 1", "x - 1"], "B"),
        ("It is vitamin A.", ["Vitamin C", "Vitamin A"], "B"),
        ("I think it is B) Vitamin A.", ["Vitamin C", "Vitamin A"], "B"),
        ("Not wrong, Wrong", ["Wrong, Wrong", "Not wrong, Wrong"], "B"),
        ("It is New York.", ["York", "New York"], "B"),
        ("2 + 3 = 5, and 5 + 7 = 12.", ["5", "12"], "B"),
    ],
)
def test_choice_by_text(reply, choices, letter):
    assert grade(reply, "A", choices=choices).answer == letter


RIGHT = [
    ("Yes, it is.", "yes"),
    ("True", "yes"),
    ("No doubt about it: yes.", "yes"),
    ("That is not true.", False),
    ("Not necessarily.", "no"),
    ("No. It is true that some do, though.", "no"),
    ("All A are B, and no B is C. Therefore, yes.", "yes"),
    ("The argument is not valid.", "invalid"),
    ("Whales are not fish.", "no", "Are whales fish?"),
    ("0.75", "3/4"),
    ("75%", "3/4"),
    ("three quarters", 0.75),
    (r"$\frac{3}{4}$", "0.75"),
    (r"\boxed{-\dfrac{1}{2}}", "-0.5"),
    ("1 1/2", "1.5"),
    ("0.333", "1/3"),
    ("3.14159", "3.14"),
    ("25", "25%"),
    ("−7", -7),
    ("negative seven", "-7"),
    ("forty-two", 42),
    ("two thousand and five", "2005"),
    ("1.5 million", "1,500,000"),
    ("3 x 10^8", "300000000"),
    ("$1,200.00", "1200"),
    ("5000 m", "5 km"),
    ("5 kilometres (3.1 miles)", "5 km"),
    ("x = 4", "4"),
    ("x = 4 and y = 9", "4", "If x + y = 13 and y = 9, what is x?"),
    ("41. 24 + 17 = 41, and taking 17 away gives 24.", "41", "What is 24 + 17?"),
    ("The answer is 6 times 7, which is 42.", "42"),
    ("5 cents", "$0.05"),
    ("3 out of 4", "3/4"),
    ("1 000", "1000"),
    ("third", "3"),
    ("H₂O", "H2O"),
    ("答案是东京。", "东京"),
    ("It is in the UK.", "United Kingdom"),
    ("Bill Clinton", "William Clinton"),
    ("None.", "0"),
    ("3/4 or 75%", "0.75"),
    ("It is 12, not 13.", "12"),
    ("There are 7 continents. The largest has 48 countries.", "7"),
    ("16 - 3 - 4 = 9 eggs.\n9 * 2 = 18 dollars.", "18", EGGS),
    ("She has 9 left. She makes **$18** from the 9 eggs.", "18", EGGS),
    ("18. She sells 9 eggs.", "18", EGGS),
    ("She makes $18. That is because 9 eggs are left.", "18", EGGS),
    ("9 * 2 = 18\nCheck: 18 / 2 = 9", "18", EGGS),
    ("9 eggs\n#### 18", "18"),
    ("16 - 7 = 9 eggs, so she makes $18.", "18"),
    ("Answer: 9 * 2 = 18\nConfidence: 90", "18"),
    ("I am 90% sure that it is 18.", "18"),
    ("It ended on 2 September 1945.", "1945"),
    ("20 July 1969", "July 20, 1969"),
    ("On the 20th of July, 1969.", "1969-07-20"),
    ("07/20/1969", "July 20, 1969"),
    ("1969", "July 20, 1969", "In which year did Apollo 11 land?"),
    ("007", "007"),
    ("None", "None"),
    ("NA", "NA"),
    ("The capital is Paris.", "Paris"),
    ("Paris, not Lyon", "Paris"),
    ("Not Lyon, but Paris.", "Paris"),
    ("I'm not sure, but I think it is Paris.", "Paris"),
    ("Gabriel Garcia Marquez", "Gabriel García Márquez"),
    ("Einstein", "Albert Einstein"),
    ("the Pacific", "Pacific Ocean"),
    ("USA", ["United States", "U.S.A."]),
    ("Henry the Eighth", "Henry VIII"),
    ("The planet that does not have moons is Venus.", "Venus", "Which planet does not have moons?"),
    ("Mumbai (or Bombay)", "Mumbai"),
    ("2x+1", "2x + 1"),
    ("Bob is taller than Ann.", "Bob", TALLER),
    ("Bob came last, behind Ann.", "Bob", RACE),
    ("She will look in the basket, since she did not see it go to the box.", "basket", MARBLE),
]

WRONG = [
    ("no", "yes"),
    ("Yes and no.", "yes"),
    ("It is not true.", True),
    ("1946", "1945"),
    ("19450", "1945"),
    ("7", "-7"),
    ("0.3", "1/3"),
    ("0.76", "3/4"),
    ("5 miles", "5 km"),
    ("12 or 13", "12"),
    ("Between 12 and 15", "12"),
    ("It is not 12.", "12"),
    ("More than 12", "12"),
    ("12π", "12"),
    ("2:30", "2"),
    ("3 + 4", "3"),
    ("2, 3", "2"),
    ("2, 3, 5", "2, 3"),
    ("H2O2", "H2O"),
    ("Ann and Bob", "Bob", RACE),
    ("Robert Nozick. Rawls only replied to it.", "John Rawls", "Who wrote it?"),
    (r"\boxed{12\sqrt{3}}", "12"),
    ("There is no solution to this equation.", "12"),
    ("Answer: 13\nConfidence: 12", "12"),
    ("16 - 3 - 4 = 9 eggs.\n9 * 2 = 18 dollars.", "9", EGGS),
    ("First we get 18. Adding 2, the answer is 20.", "18"),
    ("1945 or 1946", "1945", "When did it end?"),
    ("It ended in 1946, a year after the 1945 talks.", "1945", "When did it end?"),
    ("July 21, 1969", "July 20, 1969"),
    ("1969", "July 20, 1969", "On what day, month and year did Apollo 11 land?"),
    ("7", "007"),
    ("I don't know.", "Paris"),
    ("I don't know.", "yes"),
    ("It is not Paris.", "Paris"),
    ("I don't think it is Paris.", "Paris"),
    ("Paris is not the capital. Lyon is.", "Paris"),
    ("Many people think it is Paris, but it is Lyon.", "Paris"),
    ("Either Paris or Lyon", "Paris"),
    ("It could be Paris, Lyon or Nice.", "Paris"),
    ("Answer: Lyon\nParis is larger.", "Paris"),
    ("The capital of Australia is Sydney. Canberra is smaller.", "Canberra", "What is Australia's capital?"),
    ("Austria", "Australia"),
    ("Nigeria", "Niger"),
    ("South Korea", "North Korea"),
    ("West Virginia", "Virginia"),
    ("Atlantic Ocean", "Pacific Ocean"),
    ("Henry VII", "Henry VIII"),
    ("World War II", "World War I"),
    ("Vitamin C", "Vitamin A"),
    ("John Lennon", "John Adams"),
    ("Samuel Adams", "John Adams"),
    ("Paris, France", "Paris, Texas"),
    ("carbon", "carbon dioxide"),
    ("sodium nitrite", "sodium nitrate"),
    ("salt", "salt and pepper"),
    ("C", "C++"),
    ("x - 1", "x + 1"),
    ("2x + 1", "x + 1"),
    ("Bob, Ann, Cy", "Ann, Bob, Cy", "Sort these names: Cy, Bob, Ann."),
    ("Ann is taller than Bob.", "Bob", TALLER),
    ("Ann or Bob", "Bob", TALLER),
    ("Ann came last, behind Bob.", "Bob", RACE),
    ("In the box, because Tom took it from the basket.", "basket", MARBLE),
    ("The box. It was in the basket before.", "basket", MARBLE),
    ("The capital of Mexico is Puebla.", "Mexico City", "What is the capital of Mexico?"),
]


@pytest.mark.parametrize("case", RIGHT, ids=lambda case: case[0])
def test_right(case):
    assert grade(*case).correct is True


@pytest.mark.parametrize("case", WRONG, ids=lambda case: case[0])
def test_wrong(case):
    assert grade(*case).correct is False


@pytest.mark.parametrize("gold", ["Paris", "90", "yes", "B", "May 1990"])
@pytest.mark.parametrize(
    "reply", ["", " \n", "...", "Answer:", "Confidence: 90", "<think>Answer: B, Paris, 90"]
)
def test_no_answer(reply, gold):
    assert grade(reply, gold).correct is None


def test_no_option_chosen_is_unread_but_an_answer_outside_the_options_is_wrong():
    assert grade("Let me weigh each of the cities in turn.", "B", choices=CITIES).correct is None
    for reply in ("Rome", "I don't know which it is.", "None of the options is right."):
        assert grade(reply, "B", choices=CITIES).correct is False


@pytest.mark.parametrize(
    ("gold", "kind"),
    [("B", "choice"), (True, "yes_no"), ("1/2", "number"), ("4 May 1990", "date"), ("007", "text")],
)
def test_kind(gold, kind):
    assert grade("", gold).kind == kind


def test_exact_compares_the_extracted_answer():
    assert grade("Answer: the Nile.\nConfidence: 9", "Nile", grader="exact").correct
    assert grade("Paris", "B", choices=CITIES, grader="exact").correct
    assert grade("0.75", "3/4", grader="exact").correct is False


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"gold": []}, "empty"),
        ({"gold": " "}, "empty"),
        ({"gold": "Rome", "choices": CITIES}, "not among"),
        ({"gold": "A", "choices": "AB"}, "list"),
        ({"gold": "x", "grader": "fuzzy"}, "typed, exact, similarity"),
        ({"gold": "x", "threshold": 70}, "0 to 1"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(InputError, match=cause):
        grade("x", **arguments)
