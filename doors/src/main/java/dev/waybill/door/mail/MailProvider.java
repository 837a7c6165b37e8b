package dev.waybill.door.mail;

import dev.waybill.door.DoorSettings;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.DoorProvider;
import dev.waybill.engine.door.Doorway;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens the mailbox if {@code WAYBILL_MAIL_ADDRESS} is set. */
public final class MailProvider implements DoorProvider {
    public MailProvider() {}

    @Override
    public void open(Doorway doorway, Function<String, Optional<String>> settings, Consumer<Door> opened) {
        MailSettings.read(DoorSettings.ofServer(settings))
                .ifPresent(found -> opened.accept(new MailRoom(doorway, found)));
    }
}
