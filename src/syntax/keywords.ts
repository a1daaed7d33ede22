import type { Words } from "./renaming.js";

// The words that an edit cannot swap for another without a parse. A word too many costs only that parse.

const SHARED = "if else for while do break continue return switch case default true false null";
const CLASSES = "class new this try catch finally throw static public private protected enum const";
const NUMBERS = "void int long short char float double";

export const JAVASCRIPT: Words = {
  keywords: `${SHARED} ${CLASSES} abstract accessor any as assert asserts async await boolean debugger declare defer delete
    export extends from function get global implements import in infer instanceof interface is keyof let meta module
    namespace never number object of out override readonly require satisfies set string super symbol target type typeof
    undefined unique unknown using var void with yield`,
  specialAfter: /<\/?[\w.:-]*$|&$/,
};

export const PYTHON: Words = {
  keywords: `and as assert async await break case class continue def del elif else except exec False finally for from
    global if import in is lambda match None nonlocal not or pass print raise return True try type while with yield _
    __future__`,
};

export const GO: Words = {
  keywords: `${SHARED} chan const defer fallthrough func go goto import interface iota make map new nil package range
    select struct type var`,
};

export const RUST: Words = {
  keywords: `${SHARED} _ as async await const crate dyn enum extern fn gen impl in let loop macro_rules match mod move mut
    pub raw ref self static struct super trait try type union unsafe use where yield`,
  specialAfter: /\$\w+:\s*$/,
};

export const JAVA: Words = {
  keywords: `${SHARED} ${CLASSES} ${NUMBERS} _ abstract assert boolean byte exports extends final goto implements import
    instanceof interface module native non open opens package permits provides record requires sealed strictfp super
    synchronized throws to transient transitive uses var volatile when with yield`,
};

export const CPP: Words = {
  keywords: `${SHARED} ${CLASSES} ${NUMBERS} alignas alignof and asm auto bitand bitor bool co_await co_return co_yield
    compl concept consteval constexpr constinit decltype defined delete explicit export extern final friend goto import
    inline module mutable namespace noexcept not nullptr offsetof operator or override register requires restrict signed
    sizeof static_assert struct template thread_local typedef typename union unsigned using virtual volatile xor`,
  terminators: /R"(\w+)\(/g,
};

export const CSHARP: Words = {
  keywords: `${SHARED} ${CLASSES} ${NUMBERS} _ abstract add alias and as ascending async await base bool by byte checked
    decimal delegate descending equals event explicit extern file fixed foreach from get global goto group implicit in
    init interface internal into is join let lock namespace not notnull object on operator or orderby out override params
    partial readonly record ref remove required sbyte scoped sealed select set sizeof stackalloc string struct typeof uint
    ulong unchecked unmanaged unsafe ushort using var virtual volatile when where with yield`,
};

export const RUBY: Words = {
  keywords: `${SHARED} __END__ alias and begin class def defined elsif end ensure in module next nil not or redo rescue
    retry self super then undef unless until when yield`,
  terminators: /<<[-~]?["'`]?(\w+)/g,
  caseMatters: true,
};

export const PHP: Words = {
  keywords: `${SHARED} ${CLASSES} abstract and array as bool clone declare echo elseif enddeclare endfor endforeach endif
    endswitch endwhile exit extends final float fn foreach from function global goto implements include include_once
    instanceof insteadof int interface list match namespace object or print readonly require require_once string trait
    unset use var xor yield`,
  terminators: /<<<\s*["']?(\w+)/g,
};

export const SHELL: Words = {
  keywords: `case coproc declare do done elif else esac export fi for function if in local readonly select then time
    typeset unset until while`,
  specialAfter: /[-@]$/,
  terminators: /<<-?\s*["'\\]?(\w+)/g,
};

/** Only values are plain: a key may repeat another, and an alias needs its anchor. */
export const YAML: Words = { keywords: "", specialAfter: /(?:^|[\n{,])[^:\n]*$|[&*!|>][^\s]*$/ };
