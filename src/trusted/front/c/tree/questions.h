// What can be asked of libclang. Each row is a function of tree.h: its result, its name, its
// argument, and the function that gives the answer.
#pragma once

// clang-format off
#define PLAIN_QUESTIONS(ROW)                                                                       \
  ROW(Spelling,  cursor_spelling,             Cursor,    clang_getCursorSpelling)                  \
  ROW(Spelling,  cursor_display_name,         Cursor,    clang_getCursorDisplayName)               \
  ROW(ClangType, cursor_type,                 Cursor,    clang_getCursorType)                      \
  ROW(Location,  cursor_location,             Cursor,    clang_getCursorLocation)                  \
  ROW(Span,      cursor_extent,               Cursor,    clang_getCursorExtent)                    \
  ROW(Cursor,    cursor_referenced,           Cursor,    clang_getCursorReferenced)                \
  ROW(Cursor,    cursor_definition,           Cursor,    clang_getCursorDefinition)                \
  ROW(Cursor,    cursor_canonical,            Cursor,    clang_getCanonicalCursor)                 \
  ROW(Cursor,    cursor_semantic_parent,      Cursor,    clang_getCursorSemanticParent)            \
  ROW(Cursor,    cursor_initializer,          Cursor,    clang_Cursor_getVarDeclInitializer)       \
  ROW(bool,      cursor_is_definition,        Cursor,    clang_isCursorDefinition)                 \
  ROW(bool,      cursor_is_inlined,           Cursor,    clang_Cursor_isFunctionInlined)           \
  ROW(bool,      cursor_is_bit_field,         Cursor,    clang_Cursor_isBitField)                  \
  ROW(bool,      cursor_has_attributes,       Cursor,    clang_Cursor_hasAttrs)                    \
  ROW(Choice,    cursor_linkage,              Cursor,    clang_getCursorLinkage)                   \
  ROW(Choice,    cursor_storage_class,        Cursor,    clang_Cursor_getStorageClass)             \
  ROW(int,       cursor_has_global_storage,   Cursor,    clang_Cursor_hasVarDeclGlobalStorage)     \
  ROW(int,       cursor_has_external_storage, Cursor,    clang_Cursor_hasVarDeclExternalStorage)   \
  ROW(int,       cursor_argument_count,       Cursor,    clang_Cursor_getNumArguments)             \
  ROW(Choice,    cursor_binary_operator,      Cursor,    clang_getCursorBinaryOperatorKind)        \
  ROW(Choice,    cursor_unary_operator,       Cursor,    clang_getCursorUnaryOperatorKind)         \
  ROW(int,       cursor_bit_width,            Cursor,    clang_getFieldDeclBitWidth)               \
  ROW(Amount,    cursor_bit_offset,           Cursor,    clang_Cursor_getOffsetOfField)            \
  ROW(Amount,    cursor_enum_value,           Cursor,    clang_getEnumConstantDeclValue)           \
  ROW(ClangType, cursor_enum_type,            Cursor,    clang_getEnumDeclIntegerType)             \
  ROW(ClangType, cursor_result_type,          Cursor,    clang_getCursorResultType)                \
  ROW(ClangType, cursor_underlying_type,      Cursor,    clang_getTypedefDeclUnderlyingType)       \
  ROW(Spelling,  cursor_printed,              Cursor,    print_whole)                              \
  ROW(Spelling,  cursor_printed_head,         Cursor,    print_head)                               \
  ROW(Spelling,  cursor_target_triple,        Cursor,    target_triple)                            \
  ROW(Spelling,  ctype_spelling,              ClangType, clang_getTypeSpelling)                    \
  ROW(Spelling,  ctype_typedef_name,          ClangType, clang_getTypedefName)                     \
  ROW(Cursor,    ctype_declaration,           ClangType, clang_getTypeDeclaration)                 \
  ROW(ClangType, ctype_canonical,             ClangType, clang_getCanonicalType)                   \
  ROW(ClangType, ctype_unqualified,           ClangType, clang_getUnqualifiedType)                 \
  ROW(ClangType, ctype_pointee,               ClangType, clang_getPointeeType)                     \
  ROW(ClangType, ctype_element,               ClangType, clang_getArrayElementType)                \
  ROW(ClangType, ctype_result,                ClangType, clang_getResultType)                      \
  ROW(ClangType, ctype_named,                 ClangType, clang_Type_getNamedType)                  \
  ROW(ClangType, ctype_atomic_value,          ClangType, clang_Type_getValueType)                  \
  ROW(Amount,    ctype_size,                  ClangType, clang_Type_getSizeOf)                     \
  ROW(Amount,    ctype_alignment,             ClangType, clang_Type_getAlignOf)                    \
  ROW(Amount,    ctype_length,                ClangType, clang_getArraySize)                       \
  ROW(int,       ctype_argument_count,        ClangType, clang_getNumArgTypes)                     \
  ROW(int,       ctype_address_space,         ClangType, clang_getAddressSpace)                    \
  ROW(bool,      ctype_is_const,              ClangType, clang_isConstQualifiedType)               \
  ROW(bool,      ctype_is_volatile,           ClangType, clang_isVolatileQualifiedType)            \
  ROW(bool,      ctype_is_restrict,           ClangType, clang_isRestrictQualifiedType)            \
  ROW(bool,      ctype_is_variadic,           ClangType, clang_isFunctionTypeVariadic)             \
  ROW(bool,      location_is_in_system,       Location,  clang_Location_isInSystemHeader)          \
  ROW(Spelling,  cfile_name,                  ClangFile, clang_getFileName)
// clang-format on
