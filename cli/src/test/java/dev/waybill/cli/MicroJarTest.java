package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MicroJarTest {
    private static final Path JAR = Path.of("no-such-micro.jar");

    @ParameterizedTest
    @CsvSource({"6, 17", "6, 21", "7, 21", "7, 25"})
    void aMicroRunsOnItsJavas(String micro, int java) {
        assertThatCode(() -> MicroJar.requireFit(JAR, micro, java)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({"6, 22, WAYBILL_PAYARA_MICRO", "7, 17, Java 21 or newer", "5, 17, not Payara Micro 6 or 7"})
    void anyOtherPairNamesTheFix(String micro, int java, String words) {
        assertThatThrownBy(() -> MicroJar.requireFit(JAR, micro, java)).hasMessageContaining(words);
    }

    @Test
    void aMissingJarIsNamed() {
        assertThatThrownBy(() -> MicroJar.load(JAR)).hasMessageContainingAll(JAR.toString(), "WAYBILL_PAYARA_MICRO");
    }
}
