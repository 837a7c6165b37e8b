package dev.waybill.adapter.core;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;

/** Declarations of MDBs, as users write them. */
final class Beans {
    private Beans() {}

    static class Plain {}

    @MessageDriven(
            activationConfig = @ActivationConfigProperty(propertyName = "mesageSelector", propertyValue = "a = 1"))
    static class Misspelt {}

    @MessageDriven(mappedName = "mapped")
    static class Mapped {}

    @MessageDriven(
            activationConfig = {
                @ActivationConfigProperty(propertyName = "DESTINATION ", propertyValue = " theirs "),
                @ActivationConfigProperty(propertyName = "useJndi", propertyValue = "false"),
                @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "2"),
                @ActivationConfigProperty(propertyName = "messageSelector", propertyValue = "${expands.to.nothing}"),
                @ActivationConfigProperty(propertyName = "MaxPoolSize", propertyValue = "2")
            })
    static class ForAnotherProvider {}
}
