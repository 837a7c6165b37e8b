package dev.waybill.insurance.web.auth;

import dev.waybill.api.Waybill;
import dev.waybill.insurance.messaging.Destinations;
import dev.waybill.signin.Browsers;
import dev.waybill.signin.SignIn;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.jms.ConnectionFactory;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/** The ways into this application. */
@ApplicationScoped
public class Doors {
    @Resource(lookup = Destinations.CONNECTION_FACTORY)
    private ConnectionFactory connectionFactory;

    @SuppressWarnings("NullAway.Init")
    private SignIn signIn;

    @SuppressWarnings("NullAway.Init")
    private Browsers browsers;

    @PostConstruct
    void readSettings() {
        Config config = ConfigProvider.getConfig();
        signIn = new SignIn(Waybill.of(connectionFactory), name -> config.getOptionalValue(name, String.class));
        browsers = new Browsers(signIn, "insurance");
    }

    public SignIn signIn() {
        return signIn;
    }

    public Browsers browsers() {
        return browsers;
    }
}
