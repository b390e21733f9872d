; Each pattern matches a direct child of a scope. src/syntax/rust/mod.rs gives the roles their meaning.

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(mod_item name: (_) @name) @module
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name) @value
(static_item name: (_) @name) @value
(field_declaration name: (_) @name) @value
(enum_variant name: (_) @name) @value
(macro_definition name: (_) @name) @macro
(impl_item type: (_) @name) @implementation

(use_declaration argument: (_) @name) @use
(extern_crate_declaration name: (_) @name) @crate

; In a skeleton, these are a macro's invocation and the code in it that is no item.
(foreign_mod_item body: (_) @name) @wrapper
(macro_invocation) @opaque

[(expression_statement) (ERROR)] @block
