package dev.waybill.door.gateway;

import dev.waybill.door.DoorSettings;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.DoorProvider;
import dev.waybill.engine.door.Doorway;
import dev.waybill.tls.TypedPaths;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens a gateway for each file that {@code WAYBILL_GATEWAYS} names. */
public final class GatewayProvider implements DoorProvider {
    private static final String SETTING = "waybill.gateways";

    public GatewayProvider() {}

    @Override
    public void open(Doorway doorway, Function<String, Optional<String>> source, Consumer<Door> opened) {
        var settings = DoorSettings.ofServer(source);
        Map<String, GatewaySettings> all = new LinkedHashMap<>();
        for (String file : settings.list(SETTING)) {
            GatewaySettings gateway = GatewaySettings.read(TypedPaths.of(file));
            if (all.put(gateway.name(), gateway) != null) {
                throw settings.invalid(SETTING, "has two files for the gateway " + gateway.name());
            }
        }
        all.values().forEach(gateway -> opened.accept(new Gateway(doorway, gateway)));
    }
}
