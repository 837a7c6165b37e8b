package dev.waybill.domain.setup;

import dev.waybill.domain.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The domain that a command acts on, and what asadmin needs to stop and start it. */
final class DomainOptions {
    @Parameters(paramLabel = "FOLDER", description = "The domain's folder, which holds config/domain.xml.")
    private Path folder = Path.of("");

    @Option(
            names = {"-u", "--user"},
            paramLabel = "NAME",
            description = "Passed to asadmin.")
    private @Nullable String user;

    @Option(
            names = {"-W", "--passwordfile"},
            paramLabel = "FILE",
            description = "Passed to asadmin.")
    private @Nullable Path passwordFile;

    Layout layout() throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new Refusal(folder + " is not a folder. Name the domain by its path.");
        }
        return new Layout(folder.toRealPath());
    }

    /** Files or a server of another user, even of root, would lock the domain's owner out. */
    void requireOwner(DomainXml xml) throws IOException {
        String owner = Files.getOwner(xml.file()).getName();
        if (!ProcessHandle.current().info().user().orElse(owner).equals(owner)) {
            throw new Refusal("run this as " + owner + ", who owns the domain.");
        }
    }

    DomainProcess process() throws IOException {
        List<String> asadmin = new ArrayList<>(List.of(System.getProperty("waybill.asadmin")));
        if (user != null) {
            asadmin.add("--user=" + user);
        }
        if (passwordFile != null) {
            if (!Files.isReadable(passwordFile)) {
                throw new Refusal("cannot read the password file " + passwordFile + ".");
            }
            asadmin.add("--passwordfile=" + passwordFile);
        }
        return new DomainProcess(layout(), asadmin);
    }
}
