package dev.hindsight.input.rows;

import static dev.hindsight.input.Reading.refused;
import static dev.hindsight.model.problem.ErrorCode.UNKNOWN_COLUMN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hindsight.input.Reading;
import dev.hindsight.model.problem.Problem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryTableTest {

    private final Reading towns = Reading.of("id", "town");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dbt_scd_id,dbt_updated_at,dbt_valid_from,dbt_valid_to | dbt_valid_from&toColumn=dbt_valid_to, with 'dbt_scd_id'
            _dlt_id,_dlt_valid_from,_dlt_valid_to                 | _dlt_valid_from&toColumn=_dlt_valid_to, with '_dlt_id'
            __START_AT,__END_AT                                   | __START_AT&toColumn=__END_AT.
            _fivetran_start,_fivetran_end,_fivetran_active        | _fivetran_start&toColumn=_fivetran_end&toInclusive=true
            town_sk,Valid From,Valid To,is_current                | Valid From&toColumn=Valid To&surrogateKeyColumn=town_sk.
            start_date,end_date                                   | start_date&toColumn=end_date. If the dates are ordinary
            start_date,end_date,valid_from,valid_to               | valid_from&toColumn=valid_to.
            EffectiveFrom,ExpiryDate,CurrentFlag                  | EffectiveFrom&toColumn=ExpiryDate, with 'CurrentFlag'
            effective_from                                        | effective_from.
            """)
    void anOrdinaryLoadIsSentToImport(String fields, String parameters) {
        Problem refusal =
                refused(UNKNOWN_COLUMN, "mode=import&fromColumn=" + parameters, () -> towns.csv("id,town," + fields));

        assertThat(refusal.detail()).doesNotContain("unknown=ignore");
    }

    @Test
    void datesThatAreColumnsAreNoHistory() {
        refused(
                UNKNOWN_COLUMN,
                "unknown=ignore",
                () -> Reading.of("id", "start_date", "end_date").csv("id,start_date,end_date,note"));
        refused(UNKNOWN_COLUMN, "unknown=ignore", () -> towns.csv("id,start_date"));
    }

    @Test
    void anImportIsToldHowToNameItsFields() {
        Reading importing = towns.with(towns.shape().importing(List.of()));

        assertThat(refused(UNKNOWN_COLUMN, "fromColumn", () -> importing.csv("id,ab,bis"))
                        .detail())
                .doesNotContain("unknown=ignore");
    }
}
