package dev.waybill.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An archive to deploy, and the name that the server knows it by. */
record Application(String name, Path archive) {
    static final String INSURANCE = "insurance";
    static final String CONSOLE = "waybill-console";

    private static final Pattern ARCHIVE = Pattern.compile("(.+)\\.(war|jar|rar|ear)", Pattern.CASE_INSENSITIVE);

    static Application of(Path file) throws StartFailure {
        Path archive = file.toAbsolutePath().normalize();
        if (!Files.isRegularFile(archive)) {
            throw new StartFailure("Cannot deploy " + archive + ": there is no such file.");
        }
        Matcher fileName = ARCHIVE.matcher(archive.getFileName().toString());
        if (!fileName.matches()) {
            throw new StartFailure("Cannot deploy " + archive + ": it is not a .war, .jar or .rar file.");
        }
        if (fileName.group(2).equalsIgnoreCase("ear")) {
            throw new StartFailure("Cannot deploy " + archive
                    + ": Payara Micro takes no EAR. Deploy its WAR here, or the EAR on Payara Server.");
        }
        // Payara refuses other characters in a name.
        return new Application(fileName.group(1).replaceAll("[^\\p{L}\\p{N}_.-]+", "-"), archive);
    }

    boolean isInsurance() {
        return name.equals(INSURANCE);
    }

    List<String> deployArguments() {
        if (name.equals(CONSOLE)) {
            return List.of("--name", name, "--contextroot", "/waybill", archive.toString());
        }
        return isInsurance() || name.equals("ROOT")
                ? List.of("--name", name, "--contextroot", "/", archive.toString())
                : List.of("--name", name, archive.toString());
    }
}
