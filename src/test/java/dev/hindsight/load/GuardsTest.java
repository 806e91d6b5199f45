package dev.hindsight.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.model.problem.ErrorCode;
import dev.hindsight.testing.TestDimension;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuardsTest {

    @Test
    void aBlankColumnIsRefusedOnlyWhereMembersHadValues() {
        TestDimension d = TestDimension.declare("id:integer, city, fax", "");
        d.post("mode=full&effectiveAt=2024-01-01", rows("id,city,fax", "Oslo,")).expect(201);
        d.post("mode=full&effectiveAt=2024-01-02", rows("id,city,fax", "Bern,")).expect(201);
        d.post("effectiveAt=2024-01-03", rows("id,fax", "555")).expect(201);

        d.post("mode=full&effectiveAt=2024-01-04", rows("id,city,fax", "Bern,"))
                .refused(ErrorCode.MASS_UPDATE, "fax", "allowMassUpdate");
        d.post("mode=full&effectiveAt=2024-01-04&missing=null", rows("id,city", "Bern"))
                .expect(201);
    }

    @Test
    void aLateFileIsJudgedByTheValuesOfItsOwnDay() {
        TestDimension d = TestDimension.declare("id:integer, city, fax:text:1", "");
        d.post("mode=full&effectiveAt=2024-01-01", rows("id,city,fax", "Oslo,")).expect(201);
        d.post("mode=full&effectiveAt=2024-01-03", rows("id,city,fax", "Oslo,555"))
                .expect(201);

        d.post("mode=full&effectiveAt=2024-01-02", rows("id,city,fax", "Bern,")).expect(201);
    }

    @Test
    void keysInAnotherLetterCaseAreNamedAsTheCause() {
        TestDimension d = TestDimension.declare("code, city", "");
        d.full("2024-01-01", "code,city", "ab,Oslo");

        String detail = d.post("mode=full", "code,city", "AB,Oslo")
                .refused(ErrorCode.MASS_DELETE, "letterCase")
                .get("detail")
                .stringValue();

        assertThat(detail).doesNotContain("allowMassDelete");
    }

    @Test
    void aCorrectionMustCoverSomethingAtTheGrain() {
        TestDimension.cities()
                .post(
                        "mode=correction&effectiveAt=2024-01-01T10:00:00Z",
                        "id,city,_valid_to",
                        "1,Bern,2024-01-01T12:00:00Z")
                .refused(ErrorCode.INVALID_VALUE, "cover nothing");
    }

    private static String[] rows(String header, String cells) {
        return Stream.concat(Stream.of(header), IntStream.range(0, 12).mapToObj(id -> id + "," + cells))
                .toArray(String[]::new);
    }
}
