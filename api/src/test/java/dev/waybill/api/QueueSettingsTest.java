package dev.waybill.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueSettingsTest {
    @Test
    void readsNamesAndValuesAsPeopleTypeThem() {
        QueueSettings read = QueueSettings.parse(Map.of(
                "MAX_ATTEMPTS", " 3 ",
                "max-bytes", "10 MB",
                "journal.max.age", "7D",
                "Journal", "Yes",
                "history", "PT5M",
                "retryDelay", "5m",
                "recipients", "ann, bob\r\n",
                "category", "{55EE8F32-CCE9-11CF-B108-0020AFD61CE9}"));

        assertThat(read)
                .isEqualTo(QueueSettings.defaults()
                        .withMaxAttempts(3)
                        .withMaxBytes(10 << 20)
                        .withJournalMaxAge(Duration.ofDays(7))
                        .withJournal(true)
                        .withHistory(Duration.ofMinutes(5))
                        .withRetryDelay(Duration.ofMinutes(5), Duration.ofMinutes(5))
                        .withRecipients(Set.of("ann", "bob"))
                        .withCategory(UUID.fromString("55ee8f32-cce9-11cf-b108-0020afd61ce9")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            jornal          | true                   | no setting 'jornal'
            journal         | maybe                  | journal needs true or false, not 'maybe'
            maxBytes        | 0                      | maxBytes must be at least 1
            maxBytes        | 1,5MB                  | maxBytes needs a size
            maxBytes        | 9999999999999999999 TB | maxBytes needs a size
            history         | 30                     | history needs a whole number and a unit
            history         | 999999999999d          | history must be from 0 to 100 years
            duplicateWindow | 0                      | duplicateWindow must be from 1 ms
            category        | 1-1-1-1-1              | category needs a GUID
            """)
    void namesWhatIsWrong(String name, String value, String error) {
        assertThatThrownBy(() -> QueueSettings.parse(Map.of(name, value)))
                .isInstanceOf(WaybillException.class)
                .hasMessageContaining(error);
    }

    @Test
    void aRetryDelayThatIsGivenAloneMovesTheOtherOnlyAsFarAsItMust() {
        QueueSettings old = QueueSettings.defaults().withRetryDelay(Duration.ofSeconds(5), Duration.ofMinutes(30));

        assertThat(QueueSettings.parse(Map.of("firstRetryDelay", "2m")).over(old))
                .hasToString("firstRetryDelay=PT2M, maxRetryDelay=PT30M");
        assertThat(QueueSettings.parse(Map.of("firstRetryDelay", "1h")).over(old))
                .hasToString("firstRetryDelay=PT1H, maxRetryDelay=PT1H");
        assertThat(QueueSettings.parse(Map.of("maxRetryDelay", "2s")).over(old))
                .hasToString("firstRetryDelay=PT2S, maxRetryDelay=PT2S");
    }

    @Test
    void refusesTwoSpellingsOfOneSetting() {
        assertThatThrownBy(() -> QueueSettings.parse(Map.of("maxBytes", "1", "max-bytes", "2")))
                .hasMessage("maxBytes is given twice");
    }

    @Test
    void aDeclarationResetsOnlyTheRetryRules() {
        QueueSettings old =
                QueueSettings.defaults().withMaxAttempts(2).withMaxBytes(9).withSendEnabled(false);
        QueueSettings journal = QueueSettings.defaults().withJournal(true);

        assertThat(journal.declaredOver(old)).isEqualTo(journal.withMaxBytes(9).withSendEnabled(false));
        assertThat(journal.over(old)).isEqualTo(old.withJournal(true));
    }
}
