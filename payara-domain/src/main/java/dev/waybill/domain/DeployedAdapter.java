package dev.waybill.domain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Waybill's adapter among a domain's applications.
 *
 * @param name what Payara calls it: {@code waybill}, or {@code shop#waybill} in an EAR
 * @param folder its unpacked RAR
 */
public record DeployedAdapter(String name, Path folder) {
    public static final String CLASS_NAME = "dev.waybill.adapter.WaybillResourceAdapter";

    /** The adapter, if this module of an unpacked application is it. */
    public static Optional<DeployedAdapter> in(String application, Path location, String module) {
        String base = module.replaceFirst("\\.rar$", "");
        return Optional.of(new DeployedAdapter(application + "#" + base, location.resolve(base + "_rar")))
                .filter(DeployedAdapter::isWaybill)
                .or(() ->
                        Optional.of(new DeployedAdapter(application, location)).filter(DeployedAdapter::isWaybill));
    }

    public boolean isEmbedded() {
        return name.contains("#");
    }

    private boolean isWaybill() {
        Path descriptor = folder.resolve("META-INF/ra.xml");
        try {
            return Files.exists(descriptor)
                    && Files.readString(descriptor, ISO_8859_1).contains(CLASS_NAME);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
