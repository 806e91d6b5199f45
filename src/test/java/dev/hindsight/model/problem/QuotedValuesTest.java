package dev.hindsight.model.problem;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotedValuesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            No header names the key's 'id'. It has '2', 'O'Brien', ''. Add it. | No header names the key's 'id'. It has …, …, …. Add it.
            Member 'James' Bar's dog' has no good row.                         | Member … has no good row.
            Member '{'name': 'Ada'}' has no good row.                          | Member … has no good row.
            The row's key is 'a "b" c'.                                        | The row's key is ….
            syntax for type integer: "Ada "A" L". Check its account's rights.  | syntax for type integer: …. Check its account's rights.
            syntax for type integer: "Ada, cut off at a line break.            | syntax for type integer: …
            Duplicate entry 'Ada' for key 'PRIMARY'.                           | Duplicate entry … for key 'PRIMARY'.
            The duplicate key value is (Ada, 7).                               | The duplicate key value is ….
            ungültige Eingabesyntax für Typ integer: »Ada«.                    | ungültige Eingabesyntax für Typ integer: ….
            """)
    void valuesGo(String message, String reason) {
        assertThat(QuotedValues.removeFrom(message)).isEqualTo(reason);
        assertThat(QuotedValues.removeFrom(reason)).isEqualTo(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "relation \"people\" does not exist. Check the source's definition, and its account's rights.",
                "Table 'crm.people' doesn't exist.",
                "No column matches 'region', 'zip'. If one is the rows' start, name it with fromColumn.",
                "Both ',' and ';' could separate the cells.",
                "State its charset, as in 'Content-Type: text/csv; charset=utf-16le'."
            })
    void namesAndAdviceStay(String message) {
        assertThat(QuotedValues.removeFrom(message)).isEqualTo(message);
    }
}
