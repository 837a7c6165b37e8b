package dev.waybill.jms.classic;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Caller;
import dev.waybill.api.CompanyDirectory;
import dev.waybill.api.DestinationInfo;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.Origin;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.message.SendHeaders;
import dev.waybill.security.Principal;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@link Waybill} for one principal. */
public final class Extensions implements Waybill {
    private final Engine engine;
    private final Principal principal;

    public Extensions(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
    }

    @Override
    public void declareQueue(String name, QueueSettings settings) {
        engine.declare(principal, Address.queue(name), settings);
    }

    @Override
    public void declareTopic(String name, QueueSettings settings) {
        engine.declare(principal, Address.topic(name), settings);
    }

    @Override
    public long depth(String queue) {
        return engine.status(principal, queue).depth();
    }

    @Override
    public void checkSend(Destination destination) throws JMSException {
        var headers = new SendHeaders("ID:trial", destination, 0, 0, 0, 0, true);
        var empty = JmsMessages.toEngine(JmsMessages.plain(), headers);
        Transaction trial = engine.begin();
        try {
            Calls.get(() -> engine.send(principal, null, empty, trial));
        } finally {
            trial.rollback();
        }
    }

    @Override
    public LeaseConsumer consume(String queue, @Nullable String selector) {
        Selector parsed = Selector.parse(selector);
        return new ReceiverLeases(() -> engine.consume(principal, queue, parsed, ConsumerKind.BEAN));
    }

    @Override
    public LeaseConsumer subscribe(String topic, String subscription, boolean durable, @Nullable String selector) {
        var name = new SubscriptionName(null, subscription);
        var terms = new Subscription(Address.topic(topic), name, durable, true, Selector.parse(selector), null);
        return new ReceiverLeases(() -> engine.subscribe(principal, terms, ConsumerKind.BEAN));
    }

    @Override
    public DestinationInfo describe(String name) {
        return engine.describe(principal, name);
    }

    @Override
    public DestinationInfo describe(String name, Right needed) {
        return engine.describe(principal, name, needed);
    }

    @Override
    public List<Right> rights(String name) {
        return engine.rights(principal, name);
    }

    @Override
    public List<DestinationInfo> destinations() {
        return engine.destinations(principal);
    }

    @Override
    public Stream<Message> browse(String queue, boolean content) {
        Browser browser = engine.browse(principal, queue, Selector.ALL, content);
        return Stream.generate(browser::next)
                .takeWhile(Objects::nonNull)
                .map(seen -> JmsBrowser.toJms(requireNonNull(seen)));
    }

    @Override
    public ConnectionFactory connectionFactory() {
        return new BaseConnectionFactory() {
            @Override
            protected JmsConnection connect(@Nullable String user, @Nullable String password) throws JMSException {
                return new JmsConnection(engine, Credentials.resolve(engine, principal, user, password));
            }

            @Override
            public Waybill waybill() {
                return Extensions.this;
            }
        };
    }

    @Override
    public String principal() {
        return principal.name();
    }

    @Override
    public Acls acls() {
        return engine.acls(principal);
    }

    @Override
    public Keys keys() {
        return engine.keys(principal);
    }

    @Override
    public Users users() {
        return engine.users(principal);
    }

    @Override
    public AuditTrail audit() {
        return engine.audit(principal);
    }

    @Override
    public Optional<Caller> signIn(String name, char[] password, Origin origin) {
        return engine.signIns().withPassword(name, password, origin).map(this::caller);
    }

    @Override
    public Optional<Caller> signIn(String name, char[] password, Origin origin, CompanyDirectory directory) {
        return engine.signIns()
                .withPassword(name, password, origin, directory, principal)
                .map(this::caller);
    }

    @Override
    public Optional<Caller> signIn(String token, Origin origin) {
        return engine.signIns().withToken(token, origin).map(this::caller);
    }

    @Override
    public Caller vouchFor(String name, Set<String> groups, Origin origin) {
        return caller(engine.signIns().vouchedFor(principal, name, groups, origin));
    }

    private Caller caller(Principal signedIn) {
        return new Caller() {
            @Override
            public Optional<User> user() {
                return engine.signIns().standing(signedIn);
            }

            @Override
            public Waybill waybill(Origin origin) {
                return new Extensions(engine, signedIn.from(origin));
            }
        };
    }
}
