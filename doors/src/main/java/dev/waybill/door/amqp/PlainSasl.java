package dev.waybill.door.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Origin;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.access.SignIns;
import dev.waybill.security.Principal;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.sasl.SaslOutcome;
import org.apache.qpid.protonj2.engine.sasl.SaslServerContext;
import org.apache.qpid.protonj2.engine.sasl.SaslServerListener;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.jspecify.annotations.Nullable;

/** Signs a client in with a name, and a password or an API token. There is no anonymous way in. */
final class PlainSasl implements SaslServerListener {
    private static final Symbol PLAIN = Symbol.valueOf("PLAIN");

    private final SignIns signIns;
    private final Origin origin;
    private final Consumer<Principal> signedIn;
    private final Consumer<String> refused;

    PlainSasl(SignIns signIns, Origin origin, Consumer<Principal> signedIn, Consumer<String> refused) {
        this.signIns = signIns;
        this.origin = origin;
        this.signedIn = signedIn;
        this.refused = refused;
    }

    @Override
    public void handleSaslHeader(SaslServerContext context, AMQPHeader header) {
        context.sendMechanisms(new Symbol[] {PLAIN});
    }

    @Override
    public void handleSaslInit(SaslServerContext context, Symbol mechanism, @Nullable ProtonBuffer response) {
        if (!PLAIN.equals(mechanism)) {
            refuse(context, SaslOutcome.SASL_AUTH, "it asked for another SASL mechanism than PLAIN");
        } else if (response == null || !response.isReadable()) {
            context.sendChallenge(ProtonBufferAllocator.defaultAllocator().allocate(0));
        } else {
            handleSaslResponse(context, response);
        }
    }

    @Override
    public void handleSaslResponse(SaslServerContext context, @Nullable ProtonBuffer response) {
        // RFC 4616: whom to act as, the name and the password.
        String[] fields = (response == null ? "" : response.toString(UTF_8)).split("\0", -1);
        if (fields.length != 3 || !(fields[0].isEmpty() || fields[0].equals(fields[1]))) {
            refuse(context, SaslOutcome.SASL_AUTH, "its credentials are malformed, or ask to act as another user");
            return;
        }
        try {
            Optional<Principal> principal = signIns.withPasswordOrToken(fields[1], fields[2], origin);
            if (principal.isPresent()) {
                signedIn.accept(principal.get());
                context.sendOutcome(SaslOutcome.SASL_OK, null);
            } else {
                refuse(context, SaslOutcome.SASL_AUTH, "the user name or password is wrong");
            }
        } catch (WaybillException notChecked) {
            refuse(context, SaslOutcome.SASL_TEMP, String.valueOf(notChecked.getMessage()));
        }
    }

    private void refuse(SaslServerContext context, SaslOutcome outcome, String why) {
        refused.accept(why);
        context.sendOutcome(outcome, null);
    }
}
