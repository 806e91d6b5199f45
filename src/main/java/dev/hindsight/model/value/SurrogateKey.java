package dev.hindsight.model.value;

/** The key of one version, which fact tables hold. */
public record SurrogateKey(long value) {

    /** Stands for a member that the dimension does not know. */
    public static final SurrogateKey UNKNOWN = new SurrogateKey(-1);
}
