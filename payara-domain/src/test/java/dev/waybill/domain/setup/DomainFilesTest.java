package dev.waybill.domain.setup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.domain.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DomainFilesTest {
    @Test
    void anUndoFinishesThoughTheAdaptersFolderIsGone(@TempDir Path domain) throws IOException {
        var layout = new Layout(domain);
        Files.createDirectories(layout.folder());
        Files.createFile(layout.started());

        new DomainFiles(layout, domain.resolve("distribution")).remove();

        assertThat(layout.folder()).doesNotExist();
    }
}
