package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SequencesTest {

    @ParameterizedTest
    @CsvSource({
        "9, 10",
        "-2, -1",
        "-129, 0",
        "0xff, 0x100",
        "0/FFFFFFFF, 1/0",
        "18446744073709551615, 18446744073709551616",
        "7, 7:0",
        "1:900, 2:4"
    })
    void theHigherSequenceWinsInEitherOrder(String lower, String higher) {
        TestDimension d = TestDimension.cities();

        d.load("2024-01-01", "id,city,_sequence", "1,Bern," + higher, "2,Oslo," + lower);
        d.load("2024-01-01", "id,city,_sequence", "1,Oslo," + lower, "2,Bern," + higher);

        assertThat(d.history()).containsExactly("1 Bern 2024-01-01 9999-12-31", "2 Bern 2024-01-01 9999-12-31");
    }

    @Test
    void aSequenceThatIsNoWholeNumberIsRefused() {
        TestDimension d = TestDimension.declare("id:integer, city", "'sequenceColumn': ['file', 'position']");

        d.post("", "id,city,file,position", "1,Oslo,1,1.5").refused(ErrorCode.INVALID_VALUE, "position");
        d.post("", "id,city,file,position", "1,Oslo,1,").refused(ErrorCode.INVALID_VALUE, "position");
        d.post("decimalSeparator=,", "id;city;file;position", "1;Oslo;1;1.000")
                .refused(ErrorCode.INVALID_VALUE, "separator");
        d.post("", "id,city,file,position", "1,Oslo,1,1.23457E+11").refused(ErrorCode.INVALID_VALUE, "exponent");
    }

    /** A fold would stumble over the entry that this test damages, so only appending can succeed. */
    @Test
    void eventsInOrderDoNotReadTheMembersJournal() {
        TestDimension d = TestDimension.declare("id:integer, city", "'grain': 'second'");
        String header = "id,city,_sequence,_effective_at";
        d.post("", header, "1,Oslo,1,2024-01-01T10:00:00Z", "1,Rome,2,2024-01-01T10:00:01Z")
                .expect(201);
        d.execute("update $store_journal set statement = '\\x7f'");

        d.post("", header, "1,Bern,3,2024-01-01T10:00:02Z").expect(201);
        d.post("", header, "1,Rome,4,2024-01-01T10:00:02Z").expect(201);
        d.post("", header, "1,Riga,0,2024-01-01T10:00:03Z").expect(500);

        assertThat(d.history())
                .containsExactly(
                        "1 Oslo 2024-01-01T10:00:00Z 2024-01-01T10:00:01Z",
                        "1 Rome 2024-01-01T10:00:01Z 9999-12-31T00:00:00Z");
    }
}
