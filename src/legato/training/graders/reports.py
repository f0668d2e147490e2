"""What the commands that train graders, and those that repeat the paper's experiments, print."""

from legato.evaluation.grade_tables import classification_lines, confusion_lines, grade_accuracy_lines
from legato.evaluation.tables import INTERVALS, Lines, figure, percent, recording_lines, table
from legato.training.graders.own_model import ALL, Training
from legato.training.graders.paper import PaperTables


def training_lines(training: Training) -> Lines:
    yield f"Learnt from {training.recordings} recordings, of {training.speakers} speakers, and wrote {training.out}"
    if training.scale and training.grades:
        scale = training.scale
        yield f"Scale: {', '.join(scale.levels) or f'{scale.lowest:g} to {scale.highest:g}'}"
        yield from grade_accuracy_lines("On unseen speakers", training.grades)
    if training.languages:
        yield from classification_lines("On unseen speakers", training.languages)
        yield from confusion_lines("Confusions", training.languages[ALL])
    yield f"The model is the row '{ALL}'. The others are its groups of features, each alone."
    yield INTERVALS
    yield from recording_lines("Left out", training.left_out)


def paper_lines(tables: PaperTables) -> Lines:
    yield tables.method
    if tables.grades:
        yield from grade_accuracy_lines("Table 1: grades", tables.grades.table_1)
    if languages := tables.languages:
        yield from classification_lines("Table 2: first language", languages.table_2)
        for name, found in languages.table_2.items():
            yield from confusion_lines(name, found)
        level = "PREDICTED total" if languages.levels_are_predicted else "level"
        yield from table(
            [f"Table 3: accuracy by {level}", "items", *languages.table_2],
            *([name, str(own.items), *map(percent, own.accuracy.values())] for name, own in languages.table_3.items()),
        )
    if tables.grades and tables.grades.table_4:
        kinds = ("shallow", "deep")
        yield from table(
            ["Table 4: PCC", *kinds],
            *(
                [name, *(figure(row[kind].pcc) if kind in row else "" for kind in kinds)]
                for name, row in tables.grades.table_4.items()
            ),
        )
    elif tables.grades:
        yield "Table 4 needs audio."
    yield INTERVALS
    yield from recording_lines("Left out", tables.left_out)
