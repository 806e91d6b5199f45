package dev.hindsight.model.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NameDatesTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            2023-11-05.csv,                          2023-11-05
            sp500_20231105.csv.gz,                   2023-11-05
            customers2023_11_5 (1).xlsx,             2023-11-05
            v2.2023.11.05.part-7.csv,                2023-11-05
            2023-11-05_20231105.csv,                 2023-11-05
            2023-11-05-9001.csv,                     2023-11-05
            20231105_Tokyo.csv,                      2023-11-05
            20231105_0930.csv,                       2023-11-05T09:30:00
            20231105093015.csv,                      2023-11-05T09:30:15
            2023-11-05T09-30-15Z.csv,                2023-11-05T09:30:15Z
            2023-11-05T09:30:15.250+0100.csv,        2023-11-05T09:30:15.250+01:00
            2023-11-05T09:30:15-0500.csv,            2023-11-05T09:30:15-05:00
            c_2023-11-05_02-30-PM.csv,               2023-11-05T14:30:00
            2023-11-05 12.15.01 am.csv,              2023-11-05T00:15:01
            2023-11-05_1215pm.csv,                   2023-11-05T12:15:00
            20231105_0930_amsterdam.csv,             2023-11-05T09:30:00
            crm_20240301T233000-0500.csv,            2024-03-01T23:30:00-05:00
            crm_20240301_233000-0330.csv,            2024-03-01T23:30:00-03:30
            2024-03-01T23-30-00-05-00.csv,           2024-03-01T23:30:00-05:00
            2024-03-01T23_30_00+05_30.csv,           2024-03-01T23:30:00+05:30
            2024-03-01T23:30-05.csv,                 2024-03-01T23:30:00-05:00
            20240301_2330_UTC.csv,                   2024-03-01T23:30:00Z
            20240301 2330 GMT-0500.csv,              2024-03-01T23:30:00-05:00
            20240301t233000z.csv,                    2024-03-01T23:30:00Z
            2024-03-01T23-30-00-123Z.csv,            2024-03-01T23:30:00.123Z
            20240301T233000.123456789Z.csv,          2024-03-01T23:30:00.123456Z
            20240301T233000-0001.csv,                2024-03-01T23:30:00
            20240301_233000-01.csv,                  2024-03-01T23:30:00
            20240301_233000full.csv,                 2024-03-01T23:30:00
            2024-03-01_15h30.csv,                    2024-03-01T15:30:00
            2024-03-01_1500hrs.csv,                  2024-03-01T15:00:00
            crm_2024-03-01_1500rows.csv,             2024-03-01
            crm_20240301_120000_records.csv,         2024-03-01
            20240301_0930_records.csv,               2024-03-01T09:30:00
            20240301_143000_items.csv,               2024-03-01T14:30:00
            2024-03-01_1500items.csv,                2024-03-01
            2024-03-01_top100.csv,                   2024-03-01
            sp500.csv,
            budget_2023.csv,
            market_12.csv,
            part-000017.csv,
            batch_12345678.csv,
            part-0-20231105-aaaa-4bbb-8ccc-0123456789ab.parquet,
            """)
    void aDateWithItsYearFirstIsRead(String name, String date) {
        assertThat(NameDates.in(name)).isEqualTo(Optional.ofNullable(date));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2023-02-30.csv,            not in the calendar
            20231305.csv,              not in the calendar
            2023-11-05T25:00.csv,      not in the calendar
            2023-11-05_2023-11-06.csv, several dates
            20231105-20231106.csv,     several dates
            2023-11-05 at 2.30 PM.csv, AM or PM
            20240301T09.csv,           has a time
            20240301T233000-05.csv,    may have a zone
            20240301_2330_EST.csv,     may have a zone
            20240301_2330UTC+1.csv,    may have a zone
            2024-03-01_1500shops.csv,  part of a word
            05-11-2023.csv,            ambiguous
            05112023.csv,              ambiguous
            23-11-05.csv,              ambiguous
            x_231105.csv,              ambiguous
            2023-11.csv,               ambiguous
            2023110509.csv,            ambiguous
            5Nov2023.csv,              ambiguous
            March 2024.xlsx,           ambiguous
            """)
    void whatOnlyLooksLikeOneIsAnError(String name, String cause) {
        assertThatThrownBy(() -> NameDates.in(name)).hasMessageContainingAll(name, cause);
    }
}
