package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplicationTest {
    @TempDir
    Path folder;

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> Application.of(folder.resolve("shop.war")))
                .hasMessageContainingAll("shop.war", "no such file");
    }

    @ParameterizedTest
    @CsvSource({"shop.ear, Payara Server", "shop.zip, .war"})
    void aFileThatMicroCannotDeployIsRefusedWithAdvice(String name, String advice) throws IOException {
        Path file = Files.createFile(folder.resolve(name));

        assertThatThrownBy(() -> Application.of(file)).hasMessageContainingAll(name, advice);
    }
}
