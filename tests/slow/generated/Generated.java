package javax.annotation;

/** Generated code is marked with this, which the JDK no longer has. */
public @interface Generated {
  String[] value();

  String date() default "";

  String comments() default "";
}
